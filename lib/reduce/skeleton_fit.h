// How one skeleton lies on another, found from their rest poses.
//
// Two files of one rig differ in where the armature stands and how large it is, and in the axes of each joint. With
// `placement` for the first and `axes` for the second, every joint of the target is to keep, at all times,
//
//     target world = placement * source world * axes
#pragma once

#include "lib/reduce/rest_pose.h"

namespace packer {

// A node of the source, and the node of the target that follows it.
struct NodePair {
    int source = 0, target = 0;
    int above = -1;        // the source of the nearest pair above the target, or -1 for the world
    Mat4 to_parent{1};     // from the space of `above` to that of the target's parent
    Mat3 axes{1};          // the target's, in the source's
    bool anchored = true;  // the source's rest position stands for the target's, which so keeps its own bone
};

struct SkeletonFit {
    RestPose source, target;
    Mat4 placement{1};
    std::vector<NodePair> pairs;  // parents first
};

// `matches` has a node of `target`, or -1, for each node of `source`. The source's clips tell which of its nodes move.
SkeletonFit fit_skeletons(const Scene& source, const Scene& target, const std::vector<int>& matches);

}  // namespace packer
