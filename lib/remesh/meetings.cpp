#include "lib/remesh/meetings.h"

#include "lib/measure/nearest_points.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer {

Rim rim_of(const Primitive& primitive, std::span<const uint32_t> point_of_vertex, std::span<const Instance> instances) {
    std::vector<std::pair<uint32_t, uint32_t>> edges;  // vertices
    for_each_face(primitive, [&](std::span<const uint32_t> face) {
        for (size_t corner = 0; corner < face.size(); corner++)
            edges.emplace_back(face[corner], face[(corner + 1) % face.size()]);
    });
    const Numbering distinct = number_distinct(edges.size(), [&](uint32_t edge) {
        const auto [low, high] = std::minmax(point_of_vertex[edges[edge].first], point_of_vertex[edges[edge].second]);
        return uint64_t(low) << 32 | high;
    });
    std::vector<uint32_t> counts(distinct.count());
    for (const uint32_t edge : distinct.numbers) counts[edge]++;

    Rim rim;
    std::vector<bool> is_listed(primitive.positions.size());
    for (size_t edge = 0; edge < edges.size(); edge++) {
        for (const uint32_t vertex : {edges[edge].first, edges[edge].second}) {
            if (counts[distinct.numbers[edge]] > 1 || is_listed[point_of_vertex[vertex]]) continue;
            is_listed[point_of_vertex[vertex]] = true;
            rim.points.push_back(point_of_vertex[vertex]);
            rim.places.push_back(primitive.positions[vertex]);
        }
    }
    // Instances in one place, such as levels of detail, do not meet each other.
    const Numbering transforms = number_distinct(instances.size(), [&](uint32_t i) { return instances[i].world; });
    for (const uint32_t first : transforms.firsts) rim.instances.push_back(instances[first].world);
    return rim;
}

std::vector<std::vector<uint32_t>> find_meetings(std::span<const Rim> rims) {
    constexpr double share_of_size = 2e-5;  // well above what floats and exporters' decimals lose
    std::vector<Vec3> places;
    Box box;
    for (const Rim& rim : rims) {
        for (const Vec3& place : rim.places) {
            for (const Mat4& world : rim.instances) box.add(places.emplace_back(transform_point(world, place)));
        }
    }
    std::vector<std::vector<uint32_t>> meetings(rims.size());
    if (places.size() < 2) return meetings;
    const NearestPoints nearest(places);
    const auto meets = [&](const Vec3& place) {
        return nearest.around(place, 2).back().distance <= share_of_size * box.longest_side();
    };
    const Vec3* next = places.data();
    for (size_t index = 0; index < rims.size(); index++) {
        for (const uint32_t point : rims[index].points) {
            if (std::any_of(next, next + rims[index].instances.size(), meets)) meetings[index].push_back(point);
            next += rims[index].instances.size();
        }
    }
    return meetings;
}

}  // namespace packer
