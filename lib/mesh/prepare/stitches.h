#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Triangle strips are joined by triangles with two corners at one place, which can never show and would cost more than
// the rest of the mesh. Removes those, and returns how many. If there are only a few, they are the model's own, and
// stay.
size_t drop_stitches(Primitive& primitive);

}  // namespace packer
