#pragma once

#include "lib/reduce/bones/find_skin.h"
#include "lib/reduce/bones/skinning.h"

namespace packer::bones {

// Joints and weights for points that may bend in any way. Nothing if the request need not succeed, and cannot.
std::optional<Skinning> find_blended_skin(Paths paths, const SkinRequest& request);

}  // namespace packer::bones
