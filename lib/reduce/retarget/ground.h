// The floor that a source plays on. Heights are on the figure's stage, in its own units.
#pragma once

#include "lib/reduce/retarget/figure.h"

namespace packer::retargeting {

// One for all the takes of a file, so that a take which leaves it by stairs or a ledge still starts on it. It is the
// level that the skeleton rests on, if any take stands there; otherwise that on which most of them stand.
double floor_of(const Skeleton& skeleton, const Figure& figure, std::span<const Take> takes);

// That floor as one take has it, since a capture misses it by a little of its own.
double ground_under(const Figure& figure, const Take& take, double floor);

}  // namespace packer::retargeting
