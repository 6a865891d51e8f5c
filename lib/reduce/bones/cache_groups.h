// The geometry caches of a scene, as paths of points.
#pragma once

#include "lib/reduce/bones/skinning.h"
#include "lib/scene/scene.h"

namespace packer::bones {

// The keys of one clip. Its frames follow those of the takes before it, and the first take's follow the rest pose.
struct Take {
    size_t clip = 0;
    Interpolation interpolation = Interpolation::linear;
    std::vector<double> times;

    bool operator==(const Take&) const = default;
};

// Meshes that can share a skin: their nodes always have the same transform, and their caches the same keys.
struct CacheGroup {
    std::vector<int> nodes;
    std::vector<Take> takes;
    Paths paths;                               // no two are equal
    std::vector<uint32_t> points;              // of each vertex of each primitive of each node in turn
    std::vector<std::vector<uint32_t>> parts;  // the points that faces connect
};

// Leaves out meshes that have a skin.
std::vector<CacheGroup> cache_groups(const Scene& scene);

}  // namespace packer::bones
