// From a channel's values to the curves that stand for them; see formats/codec/clip/clip.h.
#pragma once

#include "lib/anim/clip_plan.h"

namespace packer::anim {

using Values = std::vector<double>;

// A row of the channel's width for each time.
Values sample_rows(const Channel& channel, std::span<const double> times);

// The curves of such rows, on a node with this rest pose.
std::vector<Values> curves_of(const Channel& channel, const Values& rows, const Transform& rest);

// The runs in which columns `first` to `first + count` of the rows change only by the rounding of floats, and by no
// more than `most_change`.
std::vector<FrameValue> find_holds(const Values& rows, size_t width, size_t first, size_t count, double most_change);

}  // namespace packer::anim
