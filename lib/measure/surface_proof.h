// How far one surface is from another, proved over whole triangles.
//
// The distance to one triangle is convex. So a polygon whose corners are all near one triangle is near it everywhere,
// and any other polygon is cut until each piece is such a one.
#pragma once

#include <optional>

#include "lib/measure/box_tree.h"
#include "lib/scene/linked_triangles.h"

namespace packer {

// Triangles that can be searched. They must outlive it.
class TriangleIndex {
public:
    explicit TriangleIndex(const LinkedTriangles& triangles);

    // Call it when their points have moved a little.
    void refit();

    // The nearest point; or one that is found from the face `hint`, if that is within `enough`.
    SurfacePoint find(const Vec3& point, uint32_t hint = 0, double enough = 0) const;

    const BoxTree& tree() const { return tree_; }
    const LinkedTriangles& triangles() const { return triangles_; }

private:
    const LinkedTriangles& triangles_;
    BoxTree tree_;
};

// A point of `triangle` that is further than `limit` from `surface`, or too near that to tell; nothing if there is
// none. `hint` is a face of the surface, and is left near the triangle.
std::optional<Vec3> find_stray_point(const Triangle& triangle, const TriangleIndex& surface, double limit,
                                     uint32_t& hint);

struct SurfaceGap {
    double distance = 0;     // no point is further
    double share = 0;        // the same, as a share of its triangle's limit
    double mean_square = 0;  // of the distances of the corners
};

// From each point of `from` to the nearest of `to`. `limits` has a length above 0 for each triangle of `from`. The
// share is at most 0.1% above the true one, or is 0.01.
SurfaceGap prove_gap(const LinkedTriangles& from, std::span<const double> limits, const LinkedTriangles& to);

}  // namespace packer
