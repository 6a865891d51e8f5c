#pragma once

#include "lib/anim/options.h"
#include "lib/measure/clip_limits.h"

namespace packer {

// What a length in percent refers to: the longest side of the scene, or if that is a point, of its travel.
double clip_scene_size(const Scene& scene);

// The limits of `packer anim`: probes at each node's origin, and a shell's distance along each of its axes. A camera's
// shell reaches as far as it sees.
// Throws an Error for a `--joint` that matches no node.
ClipLimits shell_limits(const Scene& scene, const AnimOptions& options);

}  // namespace packer
