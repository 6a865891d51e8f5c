#pragma once

#include "lib/scene/scene.h"

namespace packer {

// glTF has no geometry caches. This makes a morph target of each frame, which its clip weighs in turn.
void caches_to_morph_targets(Scene& scene);

}  // namespace packer
