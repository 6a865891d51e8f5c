// The error of a camera is in its picture, where the least turn moves all that is far away.
#pragma once

#include "lib/measure/clip_limits.h"

namespace packer {

// Moves each camera's shell out to the farthest geometry. `to_the_pixel` also tightens its limits until the picture
// shifts by under half a pixel in 2,048, however near the geometry comes.
void steady_cameras(const Scene& scene, bool to_the_pixel, ClipLimits& limits);

}  // namespace packer
