// Triangles that know their neighbours.
#pragma once

#include <span>
#include <vector>

#include "formats/codec/mesh/surface.h"
#include "lib/scene/triangle.h"

namespace packer {

// Corner 3f + k is of face f. It also stands for the edge from it to the next corner.
inline uint32_t next_corner(uint32_t corner) { return corner % 3 == 2 ? corner - 2 : corner + 1; }
inline uint32_t previous_corner(uint32_t corner) { return corner % 3 == 0 ? corner + 2 : corner - 1; }

// For each corner, the one that runs the other way along its edge; pk::none unless the edge has just those two.
std::vector<uint32_t> find_twins(std::span<const uint32_t> corners);

// Three vertices for each triangle. Leaves out those that have two corners at one point.
std::vector<uint32_t> without_stitches(std::span<const uint32_t> vertices, std::span<const uint32_t> point_of_vertex);

struct SurfacePoint {
    uint32_t face = pk::none;
    Vec3 weights{0};
    double squared_distance = std::numeric_limits<double>::infinity();  // from what it is nearest to
};

struct LinkedTriangles {
    std::vector<Vec3> points;
    std::vector<uint32_t> corners;  // the point at each
    std::vector<uint32_t> twins;

    uint32_t face_count() const { return uint32_t(corners.size() / 3); }
    uint32_t end_of(uint32_t corner) const { return corners[next_corner(corner)]; }
    Triangle triangle(uint32_t face) const {
        return {points[corners[3 * face]], points[corners[3 * face + 1]], points[corners[3 * face + 2]]};
    }
    Vec3 place_of(const SurfacePoint& point) const { return point_at(triangle(point.face), point.weights); }

    // The next corner around the same point, counter-clockwise or clockwise; pk::none at a border.
    uint32_t turn_left(uint32_t corner) const { return twins[previous_corner(corner)]; }
    uint32_t turn_right(uint32_t corner) const {
        return twins[corner] == pk::none ? pk::none : next_corner(twins[corner]);
    }

    SurfacePoint nearest_on(uint32_t face, const Vec3& point) const;

    // From `face` to ever nearer neighbours. Some other part of the surface may be nearer still.
    SurfacePoint walk_towards(uint32_t face, const Vec3& point) const;

    // For each point, the sum of its faces' area normals, made a unit long.
    std::vector<Vec3> point_normals() const;
};

// Three corners for each triangle. Those at one place become one point.
LinkedTriangles weld_triangles(std::span<const Vec3> corners);

}  // namespace packer
