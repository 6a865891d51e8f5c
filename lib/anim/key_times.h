// The times at which one channel needs keys, given that stored keys lie at floats and are joined by straight lines.
#pragma once

#include "lib/anim/frame_grid.h"
#include "lib/scene/scene.h"

namespace packer::anim {

using Times = std::vector<double>;

// A channel that changes.
struct MovingChannel {
    const Channel* channel = nullptr;
    double tolerance = 0;  // for each of its values, how far straight lines between keys may stray from it

    // A cubic is halved no further once it strays by this, so that a tolerance near zero does not take endless keys.
    double least_straying = 0;
};

// The channel's own keys, and more wherever it would otherwise stray. New keys lie on `grid`, or on a finer one, if
// they can. Where halving ends short of the tolerance, the clip's `measured` times get keys.
Times key_times(const MovingChannel& moving, std::span<const double> measured,
                const std::optional<pk::clips::Grid>& grid);

// Whether the channel stays near enough when keys at these times move to the ticks that they are on, up to rounding.
bool can_snap(const MovingChannel& moving, const Times& times, const pk::clips::Grid& grid);

void sort_distinct(Times& times);

}  // namespace packer::anim
