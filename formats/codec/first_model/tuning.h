// This folder reads the `min` meshes of files that lack the stage `lean-meshes`. It is frozen: nothing writes them any
// more. It has the learner and the tables; the traversal, the matches and the predictors are shared with today's model.
#pragma once

#include "formats/codec/surface/fixed.h"

namespace pk::first_model {

using surface::absolute, surface::divide, surface::exponential, surface::larger, surface::logarithm, surface::ratio;
using surface::cell, surface::feature_unit, surface::greatest, surface::scaled, surface::unit;
using surface::Length4, surface::Log8, surface::Vector;

namespace tuning {

// How unsure each kind of weight starts, in 4096ths, and the least that any of a surface stays, in 2^-24.
constexpr int32_t flag_variance = 2000;
constexpr int32_t context_variance = 4000;
constexpr int32_t scale_variance = 60;
constexpr int32_t peak_variance = 600;
constexpr int32_t step_variance = 100;
constexpr int32_t shared_variance = 40;
constexpr int32_t expert_variance = 30;
constexpr int32_t middle_variance = 500;
constexpr int32_t tally_variance = 50;
constexpr int32_t seam_variance = 1500;
constexpr int32_t least_variance = 8000;

// Coordinates.
constexpr uint32_t dictionary_depth = 48;  // the entries looked at; half as many where a component is given
constexpr int32_t peak_reach_bits = 5;     // a peak is within this power of two scales of the mean
constexpr int32_t recency = 8;             // the rank in the dictionary at which an entry's vote has faded by half
constexpr int32_t quadric_core = 1200;     // the squared distance, in 2048ths of an edge's, that halves a weight
constexpr int32_t quadric_ridge = 10000;

// Attributes. Priors say how much each kind of evidence counts before anything is learned, in 256ths.
constexpr int32_t expert_prior = 30;
constexpr int32_t tally_prior = 28;
constexpr int32_t unseen_count = 1;  // what a tally adds to each count, in 16ths
constexpr int32_t count_limit = 30;
constexpr int32_t negligible_error = 256;  // a decision that was this well foreseen, in 65536ths, teaches nothing

}  // namespace tuning
}  // namespace pk::first_model
