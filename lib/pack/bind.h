#pragma once

#include "lib/pack/asset.h"

namespace packer {

// Moves the clips of each asset without geometry to every rig that has the names of the nodes that they animate, and
// if it asks for retargeting, to every humanoid and whatever its map names.
// So does an asset with geometry that is there to be retargeted from.
// Joints that match nothing are named in the notes. An asset that fits nowhere keeps its own skeleton.
//
// The rigs of one asset share one clip. Those of several get a copy each, which `merge_relatives` joins again.
void bind_clips(std::vector<Asset>& assets, PackNotes& notes);

}  // namespace packer
