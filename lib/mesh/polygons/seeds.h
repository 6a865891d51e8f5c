// Where the traversal starts each component, and in which order it takes them. The decoder need not know why.
#pragma once

#include <vector>

#include "lib/mesh/polygons/half_edges.h"

namespace packer {

// For each component, its corners; those of one size are together, as they may be copies.
using Components = std::vector<std::vector<uint32_t>>;
Components find_components(const HalfEdges& mesh);

// A corner of each component. `variant` 0 takes the first of each, and 1 those that look cheapest after the seed
// before. Each further variant is another draw among the cheap ones.
std::vector<uint32_t> choose_seeds(const HalfEdges& mesh, const Components& components, uint32_t variant);

}  // namespace packer
