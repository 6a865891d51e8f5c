// The constants of the `min` model. A search chose them on low-polygon props, unwrapped models and skinned characters.
#pragma once

#include <stdint.h>

namespace pk::attributes::tuning {

// How much each kind of evidence counts before anything is learned, in 256ths.
constexpr int32_t expert_prior = 30;
constexpr int32_t tally_prior = 28;

// How unsure each kind of weight starts, in 4096ths.
constexpr int32_t shared_variance = 40;
constexpr int32_t expert_variance = 30;
constexpr int32_t peak_variance = 500;
constexpr int32_t tally_variance = 50;
constexpr int32_t seam_variance = 1500;

constexpr int32_t unseen_count = 1;  // what a tally adds to each count, in 16ths
constexpr int32_t count_limit = 30;
constexpr int32_t negligible_error = 256;  // a decision that was this well foreseen, in 65536ths, teaches nothing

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
