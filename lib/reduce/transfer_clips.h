#pragma once

#include <set>

#include "lib/scene/scene.h"

namespace packer {

struct TransferredClips {
    std::vector<Clip> clips;  // one for each of the source's, perhaps without channels
    std::set<int> left_out;   // the nodes of the source with a channel that moves nothing of the target
};

// Rewrites the clips of `source` to move the nodes of `target` as they move their own. `matches` has a node of
// `target`, or -1, for each node of `source`. The target keeps its place, its size and the lengths of its bones.
//
// Keys keep their times and interpolation, except below a moving node that the target lacks: its motion is sampled
// into the joints that it carries.
TransferredClips transfer_clips(const Scene& source, const Scene& target, const std::vector<int>& matches);

}  // namespace packer
