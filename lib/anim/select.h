#pragma once

#include "lib/anim/options.h"
#include "lib/scene/scene.h"

namespace packer {

// The clips that `--clip` and `--range` ask for, with names and extras as `--keep` says. Throws an Error for a glob
// that matches no clip, or a range outside its take.
std::vector<Clip> select_clips(const std::vector<Clip>& clips, const AnimOptions& options);

}  // namespace packer
