// The map of joints: which of the target follows which of the source, and how.
#pragma once

#include "lib/reduce/retarget/figure.h"

namespace packer::retargeting {

struct Link {
    int source = -1;  // without one, the joint only rides on its carrier
    int target = -1;

    // In spines of other lengths, a joint turns between two of the source's.
    int other_source = -1;
    double share_of_other = 0;

    // The ends of the two bones, if they are to point the same way.
    int source_tip = -1, target_tip = -1;

    int carrier = -1;       // the earlier link that it is fixed to
    bool is_level = false;  // a foot, which is flat in both neutral poses however their legs differ
};

// From a node of the target to the node of the source that it is to follow, and the nodes of the source that none is.
struct ChosenPairs {
    std::map<int, int> source_of;
    std::vector<int> unfollowed;
};

// Puts the joints that were chosen for the source's limbs, hips and head in their places in `target`.
void override_joints(Humanoid source, const ChosenPairs& chosen, Humanoid& target);

// `namesakes` has a node of the target, or -1, for each node of the source. Carriers come first in the result.
std::vector<Link> link_humanoids(const Figure& source, const Figure& target, const Skeleton& target_skeleton,
                                 const std::vector<int>& namesakes, const ChosenPairs& chosen);
std::vector<Link> link_creatures(const Skeleton& target, const std::vector<int>& namesakes, const ChosenPairs& chosen);

}  // namespace packer::retargeting
