#pragma once

#include "lib/scene/scene.h"
#include "packer.h"

namespace packer {

// A loaded clip as channels that play the same by glTF's rules. One of them spans the clip from start to end.
Clip unpack_clip(const pk_scene& scene, const pk_item& item);

}  // namespace packer
