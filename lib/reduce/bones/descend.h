#pragma once

#include "lib/reduce/bones/turn_prior.h"

namespace packer::bones {

// When to stop: after so many steps, or after one that gains less than this share of the cost.
struct Patience {
    int steps = 1;
    double least_gain = 0.01;
};

// Moves joints and points together towards the nearest minimum.
void descend(const Target& target, const SkinRules& rules, const Patience& patience, Skinning& skinning);

// Moves only the joints.
void fit_tracks(const Target& target, const TurnPrior& prior, const Patience& patience, Skinning& skinning);

// The weighted squares of all misses.
std::vector<double> point_costs(const Target& target, const Skinning& skinning);  // before the points' weights
double squared_misses(const Target& target, const Skinning& skinning);

}  // namespace packer::bones
