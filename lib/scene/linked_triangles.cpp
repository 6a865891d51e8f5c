#include "lib/scene/linked_triangles.h"

#include "lib/scene/numbering.h"
#include "lib/scene/vectors.h"

namespace packer {

std::vector<uint32_t> find_twins(std::span<const uint32_t> corners) {
    const Numbering edges = number_distinct(
        corners.size(), [&](uint32_t corner) { return edge_key(corners[corner], corners[next_corner(corner)]); });
    std::vector<uint32_t> counts(edges.count()), twins(corners.size(), pk::none);
    for (const uint32_t edge : edges.numbers) counts[edge]++;
    for (uint32_t corner = 0; corner < corners.size(); corner++) {
        const uint32_t edge = edges.numbers[corner], first = edges.firsts[edge];
        if (counts[edge] != 2 || corners[first] == corners[corner] || first / 3 == corner / 3) continue;
        twins[corner] = first;
        twins[first] = corner;
    }
    return twins;
}

std::vector<uint32_t> without_stitches(std::span<const uint32_t> vertices, std::span<const uint32_t> point_of_vertex) {
    std::vector<uint32_t> kept;
    for (size_t first = 0; first < vertices.size(); first += 3) {
        const auto point = [&](size_t k) { return point_of_vertex[vertices[first + k]]; };
        if (point(0) != point(1) && point(1) != point(2) && point(2) != point(0))
            kept.insert(kept.end(), &vertices[first], &vertices[first] + 3);
    }
    return kept;
}

SurfacePoint LinkedTriangles::nearest_on(uint32_t face, const Vec3& point) const {
    const Triangle shape = triangle(face);
    const Vec3 weights = nearest_weights(shape, point);
    return {face, weights, squared_length(point_at(shape, weights) - point)};
}

SurfacePoint LinkedTriangles::walk_towards(uint32_t face, const Vec3& point) const {
    constexpr int most_turns = 12;  // each way around a point
    SurfacePoint best = nearest_on(face, point);
    const auto improves = [&](uint32_t corner) {
        const SurfacePoint found = nearest_on(corner / 3, point);
        const bool is_nearer = found.squared_distance < best.squared_distance * (1 - 1e-9);
        if (is_nearer) best = found;
        return is_nearer;
    };
    const auto improves_around = [&](uint32_t first) {
        for (const auto turn : {&LinkedTriangles::turn_left, &LinkedTriangles::turn_right}) {
            uint32_t corner = (this->*turn)(first);
            for (int turns = 0; turns < most_turns && corner != pk::none; turns++, corner = (this->*turn)(corner)) {
                if (corner == first) return false;
                if (improves(corner)) return true;
            }
        }
        return false;
    };
    for (bool moved = true; moved;) {
        const Vec3 weights = best.weights;
        const uint32_t first = 3 * best.face;
        moved = false;
        for (int k = 0; k < 3 && !moved; k++) {
            const uint32_t opposite = twins[next_corner(first + k)];
            if (weights[k] == 1) moved = improves_around(first + k);
            if (weights[k] == 0 && weights[(k + 1) % 3] * weights[(k + 2) % 3] > 0 && opposite != pk::none)
                moved = improves(opposite);
        }
    }
    return best;
}

std::vector<Vec3> LinkedTriangles::point_normals() const {
    std::vector<Vec3> normals(points.size(), Vec3(0));
    for (uint32_t face = 0; face < face_count(); face++) {
        const Vec3 normal = area_normal(triangle(face));
        for (uint32_t k = 0; k < 3; k++) normals[corners[3 * face + k]] += normal;
    }
    std::ranges::transform(normals, normals.begin(), unit_or_zero);
    return normals;
}

LinkedTriangles weld_triangles(std::span<const Vec3> corners) {
    Numbering places = number_distinct(corners.size(), [&](uint32_t corner) { return corners[corner]; });
    LinkedTriangles linked{.corners = std::move(places.numbers)};
    for (const uint32_t corner : places.firsts) linked.points.push_back(corners[corner]);
    linked.twins = find_twins(linked.corners);
    return linked;
}

}  // namespace packer
