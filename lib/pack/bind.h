#pragma once

#include "lib/pack/asset.h"

namespace packer {

// Moves the clips of each asset without geometry to the asset whose nodes have most of the names that they animate.
// Joints that match nothing are named in the notes. An asset that fits nowhere keeps its own skeleton.
void bind_clips_by_name(std::vector<Asset>& assets, PackNotes& notes);

}  // namespace packer
