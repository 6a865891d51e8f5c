// Shapes that touch, welded: vertices at one position are one point, and so are rounded together.
#pragma once

#include <span>
#include <vector>

#include "lib/mesh/shapes.h"

namespace packer {

// A primitive of the source.
struct Member {
    uint32_t shape = 0;
    uint32_t index = 0;  // in its mesh
    const Primitive* primitive = nullptr;
    PrimitiveTraits traits;
    std::vector<uint32_t> point_of_vertex;  // pk::none for a vertex that is not stored
};

struct Family {
    std::vector<Member> members;  // by shape, then by group
    std::vector<Instance> instances;
    std::vector<Vec3> points;
    Box box;
    double stretch = 0;      // the most that an instance lengthens anything
    double morph_reach = 0;  // the largest coordinate of any morph target's offset
};

// It points into `selection`. Throws an Error if a position is not finite.
Family weld_family(const Selection& selection, const Shapes& shapes, std::span<const uint32_t> family,
                   bool keeps_unused);

}  // namespace packer
