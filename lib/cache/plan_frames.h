// Chooses how each frame's field is predicted.
#pragma once

#include "lib/cache/cache_plan.h"

namespace packer {

// Gives the plan fields that bring each of `offsets` to within `reach`, if any is farther from 0. With modes it keeps
// the weights that those have chosen.
void plan_frames(const CachePoints& points, Fields offsets, double reach, int effort, CachePlan& plan);

}  // namespace packer
