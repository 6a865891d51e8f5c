#pragma once

#include <optional>

#include "lib/mesh/remesh/remeshed.h"

namespace packer {

enum class Placing {
    anew,
    as_in_source,  // the points that stay are only rounded
};

// Simplifies each piece onto the grid. One that would keep most of its faces stays as it is, with its polygons and
// its regular coordinates. Nothing if all do.
std::optional<Remeshed> simplify_batch(const RemeshTask& task, Placing placing);

}  // namespace packer
