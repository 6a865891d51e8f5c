// A remeshed batch as it was decoded, against the surface of its source.
#pragma once

#include "lib/measure/surface_proof.h"
#include "lib/measure/trace.h"

namespace packer {

// Both ways, with lengths in world space at rest. A polygon counts as a fan around its centre.
SurfaceGap check_surface(const SurfaceTrace& trace, std::span<const Primitive> decoded);

}  // namespace packer
