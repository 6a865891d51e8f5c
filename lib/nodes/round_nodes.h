#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Rounds the rest pose and the bind matrices to the fewest bits that move no point by more than `tolerance` in world
// space at rest. The points are each node's origin, its mesh, the vertices skinned to it, and all within `shell` of
// it. A file gives back the rounded values to the precision of floats. In a scene with clips, the nodes that carry a
// camera keep all their bits, as its limits may be far tighter than any other.
void round_nodes(Scene& scene, double tolerance, double shell = 0);

}  // namespace packer
