// The times at which a clip's channels get keys.
#pragma once

#include "lib/anim/clip_plan.h"
#include "lib/anim/key_times.h"

namespace packer::anim {

struct Timelines {
    pk::clips::Grid grid = {};
    std::vector<TimelinePlan> plans;  // the first is the main one, which has the most keys
    std::vector<size_t> of_channels;

    // For each key of each timeline, where to sample the source. That is the key's own time, except just before a jump.
    std::vector<std::vector<double>> sample_times;

    // The same as the source has them, before they were rounded to floats or to the grid.
    std::vector<std::vector<double>> source_times;
};

// Channels with many keys share the main timeline, and those with few keep their own.
Timelines plan_timelines(const Clip& clip, std::span<const MovingChannel> channels);

}  // namespace packer::anim
