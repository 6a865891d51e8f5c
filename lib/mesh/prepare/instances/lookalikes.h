#pragma once

#include "lib/mesh/prepare/instances/pieces.h"

namespace packer {

// Pieces that may be copies of each other, the best original first. Larger pieces come first, as they fix a motion
// that their smaller companions then share.
std::vector<std::vector<uint32_t>> group_lookalikes(const std::vector<Piece>& pieces);

}  // namespace packer
