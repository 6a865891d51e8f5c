// The constants of the `min` model. A search chose them on low-polygon props, unwrapped models and skinned characters.
#pragma once

#include <stdint.h>

namespace pk::attributes::tuning {

constexpr uint32_t likely_enough = 58000;
constexpr int32_t trust_base = 420;
constexpr int32_t trust_scale = 16;
constexpr int32_t support_prior = 40;
constexpr int32_t dissent_prior = 36;
constexpr int32_t supporters_context = 1900;
constexpr int32_t hits_context = 800;
constexpr int32_t record_rate = 16;
constexpr int32_t odds_prior = 240;
constexpr int32_t clearance_prior = 240;
constexpr int32_t peak_prior = 40;
constexpr int32_t recalled_prior = 308;
constexpr int32_t certain_prior = 32;
constexpr int32_t mixed_prior = 20;
constexpr int32_t flag_scale = 14;
constexpr int32_t fold_scale = 32;
constexpr int32_t seam_context = 1200;
constexpr int32_t row_context = 1400;
constexpr int32_t flag_variance = 98;
constexpr int32_t own_variance = 100;
constexpr int32_t shared_variance = 100;
constexpr int32_t peak_feature = 408;
constexpr int32_t sole_strength = 1000;
constexpr int32_t first_strength = 500;
constexpr int32_t second_strength = 560;
constexpr int32_t grade_base = 3;

constexpr int32_t unseen_count = 1;  // what a tally adds to each count, in 16ths
constexpr int32_t count_limit = 30;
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
