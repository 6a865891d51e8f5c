// Borders that meet other parts must stay as they are, or cracks would open between them.
#pragma once

#include <span>

#include "lib/scene/scene.h"

namespace packer {

// Something that is simplified on its own.
struct Rim {
    // What a point lies on, at most. A tile with a skirt has a sharp edge for its border.
    enum class Line : uint8_t { none, sharp_edge, open_edge };

    std::vector<Vec3> places;  // for each point, in its mesh's space
    std::vector<Line> lines;   // likewise
    std::vector<Mat4> instances;
};

// `point_of_vertex` numbers the primitive's distinct positions.
Rim rim_of(const Primitive& primitive, std::span<const uint32_t> point_of_vertex, std::span<const Instance> instances);

// For each rim, its points that are at another one somewhere in the world, if either is on a line. For `tiles`, which
// meet those of other files, also all on open edges, and those on sharp edges that are on the box around it.
std::vector<std::vector<uint32_t>> find_fixed_points(std::span<const Rim> rims, bool tiles);

}  // namespace packer
