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

// Features measure the angle at a vertex from this, which is about that at the end of a gate.
constexpr int32_t usual_angle = 640;

// Coordinates.
constexpr Length4 seed_size = 4096;        // stands in for the size of the edges where there are none
constexpr uint32_t dictionary_depth = 48;  // the entries looked at; half as many where a component is given
constexpr int32_t peak_reach_bits = 5;     // a peak is within this power of two scales of the mean
constexpr int32_t recency = 8;             // the rank in the dictionary at which an entry's vote has faded by half
constexpr Length4 trapezoid_slack = 40;    // how far its earlier coordinates may be off

// Least squares.
constexpr int32_t memory_bits = 8;      // it forgets over this power of two samples
constexpr int32_t ridge = 1000000;      // about one sample's worth
constexpr int32_t eager_bits = 9;       // after each such power of two samples, it skips one more in a row
constexpr int32_t sparsest = 5;         // until it takes one in this many
constexpr int32_t quadric_core = 1200;  // the squared distance, in 2048ths of an edge's, that halves a weight
constexpr int32_t quadric_ridge = 10000;

// Matches.
constexpr uint32_t chain_depth = 24;   // the candidates looked at for each key
constexpr uint32_t mirror_pairs = 8;   // the vertices compared without `patches`
constexpr uint32_t enough_pairs = 10;  // a match with this many, and no mismatch, ends the search
constexpr int32_t mismatch = 2;        // the penalty for a vertex that differs; one that agrees scores 2 to 5
constexpr Length4 least_tolerance = 9;
constexpr int32_t tolerance_bits = 6;   // the tolerance grows by the gate's length over this power of two
constexpr Length4 rounding_noise = 28;  // the distortion that the grid alone can cause
constexpr Length4 near_base = 36;       // a point is near its match within this,
constexpr int32_t near_factor = 4;      // plus this many times the mean error of the motion

}  // namespace pk::surface::tuning
