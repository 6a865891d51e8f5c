// The error that clips were packed to, as far as their steps tell it.
//
// The encoder gives a curve the step that moves the points below it by a set share of their limit. Working that rule
// backwards gives the limit. The file does not say how far from a bare joint those points were, so they are taken to
// lie on it, which can only make the limit seem smaller. So does all else that the encoder does to a step, but for
// rounding it.
#pragma once

#include "lib/compress/told_steps.h"
#include "lib/measure/clip_limits.h"

namespace packer::compress {

struct ClipErrors {
    ClipLimits limits;          // points that the nodes carry, and morph weights, each with the error that it has
    std::vector<double> nodes;  // the error of each node's points; 0 if no curve above it tells one
};

// `steps` has the indices of the scene's nodes and clips.
std::vector<ClipErrors> told_clip_errors(const Scene& scene, std::span<const ClipSteps> steps);

// The finest step of a track, in its own units, which for a rotation are radians. It is 0 if the file has none.
double track_step(const ClipSteps& steps, const Channel& channel);

}  // namespace packer::compress
