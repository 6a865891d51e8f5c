// Parts that keep their shape, such as debris. They are found directly, however many there are.
#pragma once

#include "lib/reduce/bones/skinning.h"

namespace packer::bones {

// `parts` lists the points of each connected part. Those that stay within about `tolerance` of a rigid motion get a
// joint, which they share if they move alike. The points of the others get no link. The bind pose is the rest pose.
Skinning find_rigid_pieces(const Paths& paths, std::vector<std::vector<uint32_t>> parts, double tolerance);

}  // namespace packer::bones
