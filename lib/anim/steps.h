// A quantiser step for each curve, from how far it moves the probes in world space.
#pragma once

#include "lib/measure/clip_limits.h"

namespace packer::anim {

// For each node: the steps of its translation, rotation and scale curves, shared by all clips. A node with no probe in
// its subtree has zeros.
using NodeSteps = std::array<Vec3, 3>;

std::vector<NodeSteps> choose_steps(const Scene& source, const std::vector<Node>& stored_nodes,
                                    const ClipLimits& limits);

// `steps`, made finer for each curve that moves the probes much more than usual at some time of this clip, as it does
// where a scale nears zero or grows large.
std::vector<NodeSteps> careful_steps(const Scene& source, const std::vector<Node>& stored_nodes,
                                     const ClipLimits& limits, const Clip& clip, std::vector<NodeSteps> steps);

// The step of a morph weight with this error.
double weight_step(double error);

}  // namespace packer::anim
