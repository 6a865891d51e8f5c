// Where joints turn, and which hang on which.
#pragma once

#include "lib/reduce/bones/skinning.h"

namespace packer::bones {

struct Bone {
    uint32_t joint = 0;
    int parent = -1;  // an earlier bone
    Vec3 pivot{0};    // in the bind pose
};

// A bone for each joint. One that stays attached to another is its child, and turns about the place where they meet,
// so that its translation is constant, or nearly. Motions well under `error` count as none.
std::vector<Bone> find_skeleton(const Skinning& skinning, double error);

// A joint's node has the axes of the bind pose, and its origin at the pivot. One that scales has neither parent
// nor child.
Transform local_transform(const Skinning& skinning, std::span<const Bone> bones, const Bone& bone, size_t frame);

}  // namespace packer::bones
