// From the least squares to the least worst miss.
#pragma once

#include "lib/reduce/bones/goal.h"

namespace packer::bones {

// Shifts weight to the points and the frames that are missed most.
void stress_worst(const Skinning& skinning, Target& target);

// Moves each bind position to where the rest pose shows the point exactly.
void pin_rest_pose(const Paths& paths, Skinning& skinning);

// Lowers the worst miss of a skinning, and pins its rest pose.
void flatten_misses(Target target, const Goal& goal, Skinning& skinning);

}  // namespace packer::bones
