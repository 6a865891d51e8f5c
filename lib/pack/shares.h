// How a moving mesh's error is shared among its positions, its skin weights and its curves.
//
// Each costs bytes in proportion to -log(its error), at a rate of its own, and the errors add. So the total is least
// when each gets a share in proportion to its rate.
#pragma once

#include "lib/container/item.h"
#include "lib/measure/clip_limits.h"

namespace packer {

// Curves get what these two really leave.
struct Shares {
    double positions = 0, skin_weights = 0;
};

// It prices the curves by a quick encoding of some of the clips, at `limits`.
Shares choose_shares(const Scene& scene, const ClipLimits& limits, const Encoding& encoding);

// All that the clip encoder needs of a scene's nodes, without its meshes.
std::vector<Node> bare_nodes(const Scene& scene);

}  // namespace packer
