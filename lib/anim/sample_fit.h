// The sample model's side of the search, and the corrections that any model may have.
#pragma once

#include "lib/anim/clip_plan.h"
#include "lib/anim/frame_costs.h"

namespace packer::anim {

// Rounds each frame to a whole step. With `predicts`, it chooses the taps that leave the least to code.
ModelPlan fit_samples(std::span<const double> wanted, bool predicts);

// Tries each sample, and each short run of them, one up and one down.
void improve_samples(ModelPlan& curve, FrameCosts& costs);

// Adds, changes and removes corrections of single frames.
void improve_corrections(ModelPlan& curve, FrameCosts& costs);

// An estimate.
float correction_bits(int32_t amount);

}  // namespace packer::anim
