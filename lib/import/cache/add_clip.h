#pragma once

#include "lib/import/cache/frames.h"

namespace packer::caches {

// Makes a clip of the frames, for a valid scene as its reader gave it. The meshes that it moves lose their skins and
// morph targets.
void add_clip(const Frames& frames, Scene& scene, Source& source);

}  // namespace packer::caches
