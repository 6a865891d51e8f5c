// A quantiser step for each curve, from how far it moves the probes in world space.
#pragma once

#include "lib/measure/clip_limits.h"

namespace packer::anim {

// For each node: the steps of its translation, rotation and scale curves, shared by all clips. A node with no probe in
// its subtree has zeros.
using NodeSteps = std::array<Vec3, 3>;

std::vector<NodeSteps> choose_steps(const Scene& source, const std::vector<Node>& stored_nodes,
                                    const ClipLimits& limits);

// The same for a morph weight with this error.
double weight_step(double error);

}  // namespace packer::anim
