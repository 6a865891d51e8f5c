#pragma once

#include <optional>

#include "lib/mesh/remesh/remeshed.h"

namespace packer {

// Simplifies each piece onto the grid. One that would keep most of its faces stays as it is, with its polygons and
// its regular coordinates. Nothing if all do.
std::optional<Remeshed> simplify_batch(const RemeshTask& task);

}  // namespace packer
