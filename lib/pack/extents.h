// How far clips carry things, and how large they make them.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Bounds over the rest pose and all clips, in world space.
struct Extents {
    std::vector<double> node_distances;  // from the origin
    std::vector<double> node_growths;    // how many times clips enlarge it; at least 1
    std::vector<double> mesh_distances;  // of any vertex of any instance
    std::vector<double> mesh_sizes;      // the longest side that an instance grows to
    std::vector<double> mesh_growths;    // how many times clips magnify what is off in a mesh at rest; at least 1
};

Extents extents_of(const Scene& scene);

}  // namespace packer
