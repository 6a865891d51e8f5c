// The clip encoder.
#pragma once

#include "lib/container/item.h"
#include "lib/measure/clip_error.h"
#include "lib/measure/clip_limits.h"

namespace packer {

// An item for each clip of `source`, in order. Played on `stored_nodes`, the source's nodes after `round_nodes`, each
// keeps within the limits; rounding should take no more than about a tenth of them. Each stored node's `weight_count`
// must be its source's. Keep the items together and in order: in one block, a clip learns from those before it.
// Throws an Error if floats cannot hold the limits.
std::vector<Item> plan_clips(const Scene& source, const std::vector<Node>& stored_nodes, const ClipLimits& limits,
                             const Encoding& encoding);

struct AnimReport {
    size_t clip_count = 0;
    double joint_seconds = 0;  // over all clips, the nodes that the source animates times the duration
    double error_asked = 0;    // in the file's units
    double weight_error_asked = 0;
    ClipError reached;  // over all clips, of what the runtime's sampler returns
    std::vector<std::string> not_stored;
};

struct PackedAnim {
    Bytes bytes;
    AnimReport report;
};

// `packer anim`: a whole file of nodes and clips, decoded and measured. Throws an Error if there are no clips, or if
// the bound is broken.
PackedAnim compress_anim(const Scene& scene, const AnimOptions& options, const Encoding& encoding);

}  // namespace packer
