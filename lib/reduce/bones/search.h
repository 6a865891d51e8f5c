// The search for the joints, which sees only a sample of the points and frames.
#pragma once

#include "lib/reduce/bones/goal.h"

namespace packer::bones {

// One joint for all points.
Skinning single_joint(const Paths& paths);

// Splits joints until they are near enough or as many as allowed. Returns false if it gives up.
bool grow_joints(const Target& target, const Goal& goal, Skinning& skinning);

// Adds some joints and prunes others, and tells whether that paid; if not, it is undone. Each `attempt` cuts in other
// places.
bool exchange_joints(const Target& target, const Goal& goal, size_t attempt, Skinning& skinning);

// Removes joints for as long as the others come to make up for them.
void shed_joints(const Target& target, const Goal& goal, Skinning& skinning);

}  // namespace packer::bones
