// Seeded meshes with all that real files get wrong or overdo. A seed gives the same mesh on every platform.
#pragma once

#include <cstdint>
#include <random>

#include "lib/scene/scene.h"

namespace packer {

class MeshDice {
public:
    explicit MeshDice(uint32_t seed) : engine_(seed) {}

    uint32_t below(uint32_t count) { return uint32_t(engine_() % count); }
    bool one_in(uint32_t count) { return below(count) == 0; }
    double between(double low, double high) { return low + (high - low) * double(engine_()) / 0x1p32; }
    Vec3 vector(double reach = 1) {
        return Vec3{between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    Quat rotation() { return glm::normalize(Quat(between(-1, 1), vector())); }

private:
    std::mt19937 engine_;
};

// A closed, lumpy, lopsided ring of `around` by `across` quads, about 2 units wide, with no symmetry.
Primitive lumpy_ring(MeshDice& dice, uint32_t around, uint32_t across);

// Adds `from`'s faces and vertices under a transform, turning the faces over if it mirrors. Attributes are copied as
// they are; both must have the same.
void append_transformed(Primitive& to, const Primitive& from, const Mat4& transform);

// Polygons of mixed sizes with holes, and repeated, reversed, degenerate and non-manifold faces, split vertices and
// copied pieces. It has no attributes.
Primitive awkward_polygons(MeshDice& dice);

// Several meshes of such polygons, lines and points, with any attributes, morph targets and materials, under nodes that
// turn, stretch, mirror and repeat them.
Scene random_scene(uint32_t seed);

}  // namespace packer
