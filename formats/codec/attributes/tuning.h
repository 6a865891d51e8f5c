// The constants of the `min` model. A search chose them on low-polygon props, unwrapped models and skinned characters.
// Stored files depend on each, and those of the shared code steer the first model too.
#pragma once

#include <stdint.h>

namespace pk::attributes::tuning {

// How unsure each kind of weight starts, in 4096ths.
constexpr int32_t flag_variance = 75;
constexpr int32_t own_variance = 100;
constexpr int32_t shared_variance = 60;

// The sizes of features that are only there or not, in 256ths. The weight of a larger one learns faster.
constexpr int32_t seam_context = 1200;
constexpr int32_t row_context = 1800;
constexpr int32_t supporters_context = 1900;
constexpr int32_t hits_context = 800;
constexpr int32_t side_feature = 408;

// Recalled values.
constexpr uint32_t likely_enough = 62000;  // the chance, in 65536ths, from which one gets a flag of its own
constexpr int32_t trust_base = 420;        // a record speaks by how far its logit is above minus this
constexpr int32_t record_rate = 16;        // in 256ths

constexpr int32_t count_limit = 30;        // of a Tally
constexpr int32_t negligible_error = 400;  // a decision that was this well foreseen, in 65536ths, teaches nothing

// The logarithm of a bell's scale is a sum of others, each times one of these 16ths.
constexpr int32_t neighbour_share = 3;  // of the expert's misses at each end of the gate
constexpr int32_t previous_share = 4;   // of its last miss
constexpr int32_t step_share = 1;       // of its prediction

constexpr int32_t open_gate_bias = 256;  // without a triangle behind the gate
constexpr int32_t exact_miss = 72;       // a miss below this is a hit

// Lengths in contexts are logarithms in 256ths, less so many bits.
constexpr int32_t shape_bits = 4;
constexpr int32_t edge_bits = 5;
constexpr int32_t step_edge_bits = 3;

constexpr int32_t enough_neighbours = 10;
constexpr int32_t ridge = 4096;

}  // namespace pk::attributes::tuning
