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

// The part of that which copies a clip's morph weights and visibility into `moved`.
void transfer_switches(const Clip& clip, const Scene& target, const std::vector<int>& matches, Clip& moved,
                       std::set<int>& left_out);

// Those of all keys, and more where they are sparse. A time at which a value may jump is there twice.
std::vector<double> sampling_times(const std::vector<const Channel*>& channels);

// One of those times; just before it, if it is the first of two.
double time_to_sample(const std::vector<double>& times, size_t key);

}  // namespace packer
