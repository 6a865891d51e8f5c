#pragma once

#include "lib/import/cache/pairing.h"

namespace packer::caches {

// Warns if the first frame looks like the meshes in other axes or units, or with its vertices in another order.
// If it has faces, they tell the order for certain, and another one is an Error.
void check_likeness(const Scene& scene, std::span<const PairedMesh> paired, const Frames& frames, Source& source);

}  // namespace packer::caches
