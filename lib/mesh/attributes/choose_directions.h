#pragma once

#include "formats/codec/attributes/layer.h"
#include "lib/mesh/attributes/quantise.h"

namespace packer {

struct WantedDirection {
    Vec3 direction{0};  // of unit length, or zero: under a morph target for no change, else for any
    bool left_handed = false;
};

// The divisor of the coarsest lattice that has a point within `degrees` of any direction.
uint32_t direction_divisor(double degrees);

// Fills the layer's rows, directions and usual axis with the cheapest that are within `degrees` of what is `wanted` for
// each wedge. The layer has its wedges, its sources, and zeroed room for the rest. Where `quick`, decoding time counts.
void choose_directions(const pk::attributes::Corners& corners, pk::attributes::Layer& layer, float cell,
                       std::span<const WantedDirection> wanted, double degrees, bool quick);

}  // namespace packer
