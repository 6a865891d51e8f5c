// Finds the cage of a batch that a modelling program has subdivided.
#pragma once

#include <optional>

#include "lib/mesh/subdivide/subdivision.h"

namespace packer {

// Its subdivision has the batch's own faces, and every point within its reach. `vertex_keys` are equal for vertices
// with equal attributes.
std::optional<Subdivision> find_cage(const Batch& batch, std::span<const uint32_t> vertex_keys);

}  // namespace packer
