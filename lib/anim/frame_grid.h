#pragma once

#include <optional>
#include <span>

#include "formats/codec/clip/clip.h"

namespace packer::anim {

// The coarsest even grid from the first of `times` to the last that has them all on its ticks, up to rounding. They are
// ascending and distinct.
std::optional<pk::clips::Grid> find_grid(std::span<const double> times);

// A grid with no ticks but its ends.
pk::clips::Grid span_grid(double start, double end);

// The tick that a time is on, up to rounding.
std::optional<uint32_t> tick_at(const pk::clips::Grid& grid, double time);

}  // namespace packer::anim
