// What several readers do to the vertices of a primitive.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Returns the vertices that the indices use, in rising order, and makes each index a place in that list.
std::vector<uint32_t> renumber_used(std::vector<uint32_t>& indices);

// A primitive with these rows of another's positions, attributes and cache points, and no faces.
Primitive select_vertices(const Primitive& primitive, std::span<const uint32_t> rows);

struct SkinLink {
    uint32_t vertex;
    double joint, weight;
};

// Adds the joints and weights attributes, as wide as the most links of a vertex. Links with no weight are left out.
void add_skin_links(Primitive& primitive, std::span<const SkinLink> links);

}  // namespace packer
