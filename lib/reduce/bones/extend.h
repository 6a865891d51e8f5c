// From a sample of the points and frames to all of them, and back.
#pragma once

#include "lib/reduce/bones/goal.h"

namespace packer::bones {

struct Sample {
    std::vector<uint32_t> points, frames;  // the first frames are the most distinct, and start with the rest pose
};

Target target_of(const Paths& paths, const Sample& sample);
Skinning skinning_of(const Skinning& whole, const Sample& sample);

// Solves the joints in the other frames, then the other points.
Skinning extend(const Paths& paths, const Sample& sample, const Goal& goal, Skinning skinning);

// Adds the points and the frames that are missed most, if by much more than any in the sample. Tells whether it did.
bool add_worst(const Paths& paths, const Goal& goal, const Skinning& whole, Sample& sample);

}  // namespace packer::bones
