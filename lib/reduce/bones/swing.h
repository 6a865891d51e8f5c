// Between two keys a joint takes its points along arcs about its pivot and those of its parents, where the vertices of
// a linear channel go straight.
#pragma once

#include "lib/reduce/bones/cache_groups.h"
#include "lib/reduce/bones/skeleton.h"

namespace packer::bones {

// Where the arcs stray by more than most of the error, takes bones off their parents and has them turn about the middle
// of their points. Does nothing if even that cannot keep the points near: such motion is better told by its arcs.
void limit_swing(const CacheGroup& group, const Skinning& skinning, double error, std::vector<Bone>& bones);

}  // namespace packer::bones
