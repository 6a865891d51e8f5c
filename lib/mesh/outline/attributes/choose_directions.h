#pragma once

#include "formats/codec/attributes/directions.h"
#include "lib/container/item.h"
#include "lib/mesh/prepare/quantise.h"

namespace packer {

struct WantedDirection {
    Vec3 direction{0};  // of unit length, or zero: under a morph target for no change, else for any
    bool left_handed = false;
};

// The divisor of the coarsest lattice that has a point within `degrees` of any direction.
uint32_t direction_divisor(double degrees);

// Fills the layer's rows, directions and usual axis with the cheapest that are within `degrees` of what is `wanted` for
// each wedge. The layer has its wedges, and zeroed room for the rest.
void choose_directions(const pk::attributes::Corners& corners, pk::attributes::Layer& layer,
                       const pk::attributes::EarlierLayers& earlier, float cell,
                       std::span<const WantedDirection> wanted, double degrees, Profile profile);

}  // namespace packer
