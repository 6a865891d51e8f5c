// The constants of the `min` model. A search chose them on low-polygon props, characters, control cages and scans.
#pragma once

#include <stdint.h>

#include "formats/codec/surface/fixed.h"

namespace pk::surface::tuning {

// How unsure each kind of weight starts, in 4096ths, and the least that any stays, in 2^-24.
constexpr int32_t flag_variance = 2000;
constexpr int32_t context_variance = 4000;
constexpr int32_t scale_variance = 60;
constexpr int32_t peak_variance = 600;
constexpr int32_t step_variance = 100;
constexpr int32_t least_variance = 8000;

// Coordinates.
constexpr Length4 seed_size = 4096;  // stands in for the size of the edges where there are none
constexpr uint32_t dictionary_depth = 48;
constexpr int32_t peak_reach_bits = 5;  // a peak is within this power of two scales of the mean
constexpr int32_t recency = 8;          // the rank in the dictionary at which an entry's vote has faded by half
constexpr Length4 trapezoid_slack = 40;

// Least squares.
constexpr int32_t memory_bits = 8;  // it forgets over this power of two samples
constexpr int32_t ridge = 1000000;
constexpr int32_t eager_bits = 9;
constexpr int32_t sparsest = 5;
constexpr int32_t quadric_core = 1200;
constexpr int32_t quadric_ridge = 10000;

// Matches.
constexpr uint32_t chain_depth = 24;
constexpr uint32_t mirror_pairs = 8;
constexpr uint32_t enough_pairs = 10;
constexpr int32_t mismatch = 2;
constexpr Length4 least_tolerance = 9;
constexpr int32_t tolerance_bits = 6;  // the tolerance grows by the gate's length over this power of two
constexpr Length4 rounding_noise = 28;
constexpr Length4 near_base = 36;
constexpr int32_t near_factor = 4;

}  // namespace pk::surface::tuning
