#include "lib/remesh/meetings.h"

#include "lib/measure/nearest_points.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"
#include "lib/scene/triangle.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

constexpr double sharp_edge_angle = 40;  // degrees

// Of the size of what is compared. It is well above what floats and exporters' decimals lose.
constexpr double same_place = 2e-5;

struct FaceSide {
    uint32_t from, to, face;  // points, and the face
};

// Calls `visit` with the index of a rim, that of a point, and each of its places in the world.
template <class Visit>
void for_each_place(std::span<const Rim> rims, Visit visit) {
    for (uint32_t rim = 0; rim < rims.size(); rim++) {
        for (const Mat4& world : rims[rim].instances) {
            for (uint32_t point = 0; point < rims[rim].places.size(); point++)
                visit(rim, point, transform_point(world, rims[rim].places[point]));
        }
    }
}

void mark_meetings(std::span<const Rim> rims, std::vector<std::vector<bool>>& is_fixed) {
    std::vector<Vec3> places;
    std::vector<std::pair<uint32_t, uint32_t>> owners;
    Box box;
    for_each_place(rims, [&](uint32_t rim, uint32_t point, const Vec3& place) {
        if (rims[rim].lines[point] == Rim::Line::none) return;
        box.add(places.emplace_back(place));
        owners.emplace_back(rim, point);
    });
    if (places.empty()) return;
    const NearestPoints nearest(places);
    for_each_place(rims, [&](uint32_t rim, uint32_t point, const Vec3& place) {
        const size_t count = rims[rim].lines[point] == Rim::Line::none ? 1 : 2;  // one on a line finds itself too
        const std::vector<NearestPoints::Found> found = nearest.around(place, count);
        if (found.size() < count || found.back().distance > same_place * box.longest_side()) return;
        const auto [other_rim, other_point] = owners[found.back().index];
        is_fixed[rim][point] = is_fixed[other_rim][other_point] = true;
    });
}

std::vector<bool> borders_of_tile(const Rim& rim) {
    Box box;
    for (const Vec3& place : rim.places) box.add(place);
    std::vector<bool> is_border(rim.places.size());
    for (size_t point = 0; point < is_border.size(); point++) {
        const Vec3 gaps = glm::min(rim.places[point] - box.low, box.high - rim.places[point]);
        const bool is_on_box = std::min({gaps.x, gaps.y, gaps.z}) <= same_place * box.longest_side();
        is_border[point] = rim.lines[point] >= (is_on_box ? Rim::Line::sharp_edge : Rim::Line::open_edge);
    }
    return is_border;
}

}  // namespace

Rim rim_of(const Primitive& primitive, std::span<const uint32_t> point_of_vertex, std::span<const Instance> instances) {
    Rim rim;
    for (size_t vertex = 0; vertex < point_of_vertex.size(); vertex++) {
        rim.places.resize(std::max<size_t>(rim.places.size(), point_of_vertex[vertex] + 1));
        rim.places[point_of_vertex[vertex]] = primitive.positions[vertex];
    }
    std::vector<FaceSide> sides;
    std::vector<Vec3> normals;
    for_each_face(primitive, [&](std::span<const uint32_t> face) {
        Vec3& normal = normals.emplace_back(0);
        for (size_t corner = 0; corner < face.size(); corner++) {
            const uint32_t from = point_of_vertex[face[corner]], to = point_of_vertex[face[(corner + 1) % face.size()]];
            sides.push_back({from, to, uint32_t(normals.size() - 1)});
            normal += area_normal({primitive.positions[face[0]], rim.places[from], rim.places[to]});
        }
    });
    const Numbering edges =
        number_distinct(sides.size(), [&](uint32_t side) { return edge_key(sides[side].from, sides[side].to); });
    std::vector<Rim::Line> lines(edges.count(), Rim::Line::open_edge);
    for (uint32_t side = 0; side < sides.size(); side++) {
        const uint32_t edge = edges.numbers[side], first = edges.firsts[edge];
        if (first == side || lines[edge] == Rim::Line::sharp_edge) continue;
        const bool is_sharp = degrees_between(normals[sides[first].face], normals[sides[side].face]) > sharp_edge_angle;
        lines[edge] = is_sharp ? Rim::Line::sharp_edge : Rim::Line::none;
    }
    rim.lines.resize(rim.places.size());
    for (size_t side = 0; side < sides.size(); side++) {
        for (const uint32_t point : {sides[side].from, sides[side].to})
            rim.lines[point] = std::max(rim.lines[point], lines[edges.numbers[side]]);
    }
    // Instances in one place do not meet each other.
    const Numbering transforms = number_distinct(instances.size(), [&](uint32_t i) { return instances[i].world; });
    for (const uint32_t first : transforms.firsts) rim.instances.push_back(instances[first].world);
    return rim;
}

std::vector<std::vector<uint32_t>> find_fixed_points(std::span<const Rim> rims, bool tiles) {
    std::vector<std::vector<bool>> is_fixed;
    is_fixed.reserve(rims.size());
    for (const Rim& rim : rims) is_fixed.push_back(tiles ? borders_of_tile(rim) : std::vector<bool>(rim.places.size()));
    mark_meetings(rims, is_fixed);
    std::vector<std::vector<uint32_t>> points(rims.size());
    for (size_t rim = 0; rim < rims.size(); rim++) {
        for (uint32_t point = 0; point < is_fixed[rim].size(); point++) {
            if (is_fixed[rim][point]) points[rim].push_back(point);
        }
    }
    return points;
}

}  // namespace packer
