#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Gives each vertex whose normal has no length that of the polygons around it, weighed by their areas.
void rebuild_missing_normals(Primitive& primitive);

}  // namespace packer
