// The clip encoder.
#pragma once

#include "lib/container/item.h"
#include "lib/measure/clip_limits.h"

namespace packer {

// An item for each clip of `source`, in order. Played on `stored_nodes`, the source's nodes after `round_nodes`, each
// keeps within the limits; rounding should take no more than about a tenth of them. Each stored node's `weight_count`
// must be its source's. Keep the items together and in order: in one block, a clip learns from those before it.
// Throws TooFine if floats cannot hold the limits.
std::vector<Item> plan_clips(const Scene& source, const std::vector<Node>& stored_nodes, const ClipLimits& limits,
                             const Encoding& encoding);

}  // namespace packer
