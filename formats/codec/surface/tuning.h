// The constants of the `min` model. A search chose them on low-polygon props, characters, control cages and scans.
// Stored files depend on each, and those of the shared code steer the first model too.
#pragma once

#include <stdint.h>

#include "formats/codec/surface/fixed.h"

namespace pk::surface::tuning {

// How unsure each kind of weight starts, in 4096ths, and the most of that which it loses, in 32768ths.
constexpr int32_t flag_variance = 2000;
constexpr int32_t scale_variance = 26;
constexpr int32_t peak_variance = 600;
constexpr int32_t surest = 30000;

constexpr int32_t context_feature = 360;   // in 256ths; a larger feature's weight learns faster
constexpr int32_t negligible_error = 800;  // a flag that was this well foreseen, in 65536ths, teaches nothing

constexpr uint32_t long_streak = 128;      // equal answers in a row, after which no model is asked
constexpr uint32_t eager_vertices = 1024;  // after these, the scales learn from one vertex in four

// Features measure the angle at a vertex from this, which is about that at the end of a gate.
constexpr int32_t usual_angle = 640;

// Coordinates.
constexpr Length4 seed_size = 4096;        // stands in for the size of the edges where there are none
constexpr uint32_t dictionary_depth = 10;  // the entries looked at; at most 16
constexpr int32_t peak_reach = 96;         // a peak is within this many quarters of a scale from the mean,
constexpr int32_t recent_reach = 40;       // or this many if only a recent place speaks for it,
constexpr int32_t least_reach = 2;         // plus so many cells
constexpr int32_t strongest = 800;         // what many votes come to, in 256ths
constexpr int32_t newest_strength = 400;   // how much of the way there one vote goes, in 1024ths
constexpr int32_t fading = 20;             // with each older entry
constexpr int32_t top_share = 8;           // the highest peak gets a flag if it has 4 in this many of the mass
constexpr int32_t first_step = 7;          // outwards, in quarters of a scale
constexpr int32_t step_inertia = 32;       // a step's bias moves by its error over this, plus three times its count,
constexpr int32_t step_memory = 300;       // which ends here
constexpr Length4 trapezoid_slack = 40;    // how far its earlier coordinates may be off

// Least squares.
constexpr int32_t memory_bits = 8;  // it forgets over this power of two samples
constexpr int32_t ridge = 1000000;  // about one sample's worth

// Matches.
constexpr uint32_t mirror_pairs = 8;      // the vertices compared without `patches`
constexpr uint32_t mirror_period = 8;     // where mirrors are thinned, one gate in this many tries every plane,
constexpr uint32_t mirror_patience = 16;  // and the others try one, for this many gates after a match
constexpr uint32_t enough_pairs = 10;     // a match with this many, and no mismatch, ends the search
constexpr int32_t mismatch = 2;           // the penalty for a vertex that differs; one that agrees scores 2 to 5
constexpr Length4 least_tolerance = 9;
constexpr int32_t tolerance_bits = 6;   // the tolerance grows by the gate's length over this power of two
constexpr Length4 rounding_noise = 28;  // the distortion that the grid alone can cause
constexpr Length4 near_base = 36;       // a point is near its match within this,
constexpr int32_t near_factor = 4;      // plus this many times the mean error of the motion

}  // namespace pk::surface::tuning
