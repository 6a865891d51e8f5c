// Faces that lie just in front of others: a decal on a wall, or the two sides of a thin sheet. Rounding must not bring
// them together, or they flicker or vanish.
#pragma once

#include <functional>

#include "lib/scene/scene.h"

namespace packer {

// Each of two layers may move by this share of their gap.
constexpr double share_of_gap = 1.0 / 3;

struct LayerFace {
    int node = -1, mesh = 0;
    uint32_t primitive = 0;
    std::array<uint32_t, 3> vertices = {};
};

struct Layering {
    std::array<LayerFace, 2> faces;
    double gap = 0;  // the least, in world space at rest
};

// At least those pairs of triangles whose gap is at risk if they move by `error_of` them.
std::vector<Layering> find_layers(const Scene& scene, const std::function<double(const LayerFace&)>& error_of);

}  // namespace packer
