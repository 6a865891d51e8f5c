// The moves that descent cannot make: one joint more, or one fewer.
#pragma once

#include "lib/reduce/bones/fit_points.h"

namespace packer::bones {

// Splits up to `count` joints, each where its misses pull hardest in two ways. The halves move alike until the next
// descent parts them. `attempt` varies where cuts are sought.
void split_joints(const Target& target, size_t count, size_t attempt, Skinning& skinning);

// Removes up to `count` joints, those that the others make up for best, if each adds less than `most_loss` to the
// cost. It takes none that another's points move to. Returns how many went.
size_t remove_joints(const Target& target, const SkinRules& rules, size_t count, double most_loss, Skinning& skinning);

}  // namespace packer::bones
