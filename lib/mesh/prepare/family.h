// Shapes that touch, welded: vertices at one position are one point, and so are rounded together.
#pragma once

#include <span>
#include <vector>

#include "formats/codec/mesh/surface.h"
#include "lib/mesh/prepare/shapes.h"
#include "lib/scene/faces.h"

namespace packer {

// A primitive of the source.
struct Member {
    uint32_t shape = 0;
    uint32_t index = 0;  // in its mesh
    const Primitive* primitive = nullptr;
    PrimitiveTraits traits;
    std::vector<uint32_t> point_of_vertex;  // pk::none for a vertex that is not stored
};

// Something that places points of a family in the world: a node that shows them, or a joint of its skin.
struct Carrier {
    int node = -1;
    int skin = -1;
    uint32_t joint = 0;  // its place in the skin
    Box box;             // around those points, under any morph targets

    Mat4 bind(const Scene& scene) const { return skin < 0 ? Mat4(1) : scene.skins[skin].inverse_binds[joint]; }
};

struct Family {
    std::vector<Member> members;  // by shape, then by group
    std::vector<Instance> instances;
    std::vector<Carrier> carriers;  // of all instances
    std::vector<Vec3> points;
    Box box;
    double stretch = 0;            // the most that a carrier lengthens anything
    double morph_reach = 0;        // the largest coordinate of any morph target's offset
    double weld_shift = 0;         // the farthest that a vertex is from its point
    bool exact_as_floats = false;  // whether all points are floats, and have no offsets to add
};

// Calls `visit` with the two points of each edge of each face, where they differ.
template <class Visit>
void for_each_edge(const Family& family, Visit visit) {
    for (const Member& member : family.members) {
        for_each_face(*member.primitive, [&](std::span<const uint32_t> face) {
            uint32_t from = member.point_of_vertex[face.back()];
            for (const uint32_t vertex : face) {
                const uint32_t to = member.point_of_vertex[vertex];
                if (from != to) visit(from, to);
                from = to;
            }
        });
    }
}

// It points into `selection`. Throws an Error if a position is not finite.
Family weld_family(const Selection& selection, const Shapes& shapes, std::span<const uint32_t> family,
                   bool keeps_unused);

}  // namespace packer
