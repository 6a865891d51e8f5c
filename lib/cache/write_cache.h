// A planned cache as bytes.
#pragma once

#include "lib/cache/cache_plan.h"
#include "lib/cache/encode_cache.h"

namespace packer {

// It makes the plan's levels coarser where that saves more in tables than it costs.
Bytes write_cache(const CacheMotion& motion, const CachePoints& points, CachePlan plan);

// For vertices that their nodes and joints already put in place.
Bytes write_cache_without_frames(const CacheMotion& motion);

}  // namespace packer
