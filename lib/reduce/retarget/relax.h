// Curves over the frames of a take that make given changes where those matter, and otherwise fade to zero.
#pragma once

#include "lib/reduce/retarget/skeleton.h"

namespace packer::retargeting {

// Ties the value of one frame to that of the frame before.
struct Tie {
    Vec3 change{0};
    double memory = 0;  // the seconds in which the value fades
};

// `ties` has one for each frame but the first. The curve of a take that `loops` ends as it starts.
std::vector<Vec3> relax(const Take& take, std::span<const Tie> ties, bool loops);

// Without what is quicker than about `seconds`.
std::vector<Vec3> smoothed(const Take& take, std::vector<Vec3> values, double seconds, bool loops);

}  // namespace packer::retargeting
