#pragma once

#include <memory>
#include <vector>

#include "lib/scene/math.h"

namespace packer {

class NearestPoints {
public:
    struct Found {
        uint32_t index;
        double distance;
    };

    // `points` must outlive it.
    explicit NearestPoints(const std::vector<Vec3>& points);
    ~NearestPoints();

    // At most `count` of the points, nearest first.
    std::vector<Found> around(const Vec3& point, size_t count) const;

private:
    struct Tree;
    std::unique_ptr<const Tree> tree_;
};

}  // namespace packer
