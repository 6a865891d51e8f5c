// Which joint of a rig is which part of a body.
#pragma once

#include <map>

#include "lib/reduce/retarget/joint_names.h"
#include "lib/reduce/retarget/limbs.h"

namespace packer::retargeting {

constexpr size_t finger_count = 5;

// Each is a node, or -1. A part need not hang from the one before it in the tree: feet may hang from IK controls.
struct Humanoid {
    struct Side {
        Limb arm, leg;
        int clavicle = -1, toes = -1;
        std::array<std::vector<int>, finger_count> fingers;  // from the thumb, each from its root
    };

    int top = -1;            // the rig is what is at or below this node
    int hips = -1;           // carries the legs and the spine
    int pelvis = -1;         // turns with the legs' sockets: the hips, or a joint below them
    std::vector<int> spine;  // up to the chest
    std::vector<int> neck;
    int head = -1;
    std::array<Side, 2> sides;  // left, then right

    int chest() const { return spine.empty() ? hips : spine.back(); }

    // The parts that are one joint each, in the same order for every humanoid.
    std::vector<int*> single_joints();
};

// What some nodes are known to be, whatever they are called.
using KnownParts = std::map<int, JointName>;

// One for each rig of the scene that has two arms and two legs.
std::vector<Humanoid> find_humanoids(const Skeleton& skeleton, const KnownParts& known);

KnownParts parts_of(const Humanoid& body);

}  // namespace packer::retargeting
