#pragma once

#include "lib/scene/scene.h"

namespace packer {

struct SkinLink {
    uint32_t vertex;
    double joint, weight;
};

// Adds the joints and weights attributes, as wide as the most links of a vertex. Links with no weight are left out.
void add_skin_links(Primitive& primitive, std::span<const SkinLink> links);

}  // namespace packer
