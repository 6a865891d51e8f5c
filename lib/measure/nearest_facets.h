// The distance from a point to a heap of triangles, in time that does not grow with how long and thin they are.
#pragma once

#include "lib/measure/box_tree.h"
#include "lib/scene/triangle.h"

namespace packer {

class NearestFacets {
public:
    struct Found {
        double distance = 0;  // infinite without facets
        size_t tested = 0;    // how many facets it took to tell
    };

    // `facets` must outlive it.
    explicit NearestFacets(const std::vector<Triangle>& facets);

    Found nearest(const Vec3& point) const;

private:
    // The upright boxes of a cone's slivers all overlap. These lie along the slivers.
    struct TurnedBox {
        Mat3 axes;
        Box box;  // along them, from `origin_`
    };

    TurnedBox box_around(std::span<const uint32_t> indices) const;

    const std::vector<Triangle>& facets_;
    Vec3 origin_;
    BoxTree tree_;
    std::vector<TurnedBox> turned_;  // for each branch of the tree
};

}  // namespace packer
