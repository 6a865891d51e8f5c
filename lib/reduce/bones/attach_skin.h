#pragma once

#include "lib/reduce/bones/cache_groups.h"
#include "lib/reduce/bones/skeleton.h"

namespace packer::bones {

// Puts a group's skinning into the scene. Its joints come after all other nodes, which keep their numbers.
void attach_skin(const CacheGroup& group, const Skinning& skinning, std::span<const Bone> bones, Scene& scene);

}  // namespace packer::bones
