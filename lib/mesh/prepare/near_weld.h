#pragma once

#include <vector>

#include "lib/mesh/prepare/family.h"

namespace packer {

// The most that welding takes. Tuned on an assembly of engine parts, which it makes 4% smaller.
constexpr double welded_share_of_error = 1.0 / 32;

// Welds points that differ by a small share of `least_error`, as those along the seams of a CAD model's patches do, and
// sets `family.weld_shift`. A welded point gets the least of the `errors`. No edge collapses.
void weld_near_points(Family& family, std::vector<double>& errors, double least_error);

}  // namespace packer
