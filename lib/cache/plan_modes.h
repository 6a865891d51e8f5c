// Chooses the modes of a cache, and their curves.
#pragma once

#include "lib/cache/cache_plan.h"

namespace packer {

// The modes that can be seen at an error of `reach`, before they are rounded.
struct ExactModes {
    Fields fields;        // for curves of length 1
    double leverage = 0;  // the most that errors of 1 in all of them come to in a frame, if they are unrelated
};

// If over `most` can be seen, only a long cache gets any.
ExactModes find_modes(const Fields& offsets, double reach, size_t most);

// Gives the plan those modes, rounded so that they are off by about `share` of the reach. Returns what they leave of
// the offsets.
Fields plan_modes(const CachePoints& points, const ExactModes& modes, const Fields& offsets, double reach, double share,
                  int effort, CachePlan& plan);

}  // namespace packer
