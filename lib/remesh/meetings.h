// Open borders that meet other ones must stay as they are, or cracks would open between parts.
#pragma once

#include <span>

#include "lib/scene/scene.h"

namespace packer {

// Something that is simplified on its own.
struct Rim {
    std::vector<uint32_t> points;  // those at an edge that has only one face
    std::vector<Vec3> places;      // of those, in its mesh's space
    std::vector<Mat4> instances;
};

// `point_of_vertex` numbers the primitive's distinct positions.
Rim rim_of(const Primitive& primitive, std::span<const uint32_t> point_of_vertex, std::span<const Instance> instances);

// For each rim, those of its points that are at another point of any rim somewhere in the world.
std::vector<std::vector<uint32_t>> find_meetings(std::span<const Rim> rims);

}  // namespace packer
