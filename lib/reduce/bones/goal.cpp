#include "lib/reduce/bones/goal.h"

#include <algorithm>
#include <numeric>

#include "lib/reduce/bones/descend.h"

namespace packer::bones {
namespace {

double total(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }
double squared(double value) { return value * value; }

// For each point, mostly the mean over the points of its joints. Its own miss would feed on the tension that it causes.
std::vector<double> mean_squares_around(const Target& target, const Skinning& skinning) {
    constexpr double local_share = 0.7;
    const std::vector<double> costs = point_costs(target, skinning);
    std::vector<double> sums(skinning.joints()), masses(skinning.joints()), squares;
    for (size_t point = 0; point < costs.size(); point++) {
        for (const Link& link : skinning.bindings[point].links()) {
            sums[link.joint] += link.weight * costs[point];
            masses[link.joint] += link.weight;
        }
    }
    const double overall = total(costs) / double(costs.size()), frames = total(target.frame_weights);
    for (const Binding& binding : skinning.bindings) {
        double local = 0;
        for (const Link& link : binding.links()) local += link.weight * sums[link.joint] / masses[link.joint];
        squares.push_back((local_share * local + (1 - local_share) * overall) / frames);
    }
    return squares;
}

// Tuned on a wave and a baked walk. The share of the error holds joints where no misses are left. A skin on trial has
// its normals rebuilt from the faces, and takes fewer bytes with a weaker pull.
double turn_price(const Goal& goal, double mean_square) {
    struct Prices {
        double per_square, per_squared_error;
    };
    constexpr Prices firm{10, 0.1}, on_trial{3, 0.01};
    constexpr double most = 1e-3;
    const Prices prices = goal.must_succeed ? firm : on_trial;
    return std::min(most, prices.per_square * mean_square + prices.per_squared_error * squared(goal.error));
}

}  // namespace

// All fade with the misses, so a cache that some skin explains is in the end fitted with next to no bias.
SkinRules link_rules(const Target& target, const Goal& goal, const Skinning& skinning) {
    constexpr double price_in_squares = 0.02, least_price_in_errors = 0.02, tension_per_square = 3000;
    const double frames = total(target.frame_weights), least_price = squared(least_price_in_errors * goal.error);
    SkinRules rules;
    for (const double square : mean_squares_around(target, skinning)) {
        rules.push_back({.most = size_t(std::clamp<int>(goal.most_weights, 1, most_links)),
                         .price = frames * (least_price + price_in_squares * square),
                         .tension = std::min(goal.most_tension, tension_per_square * square),
                         .turn_price = turn_price(goal, square)});
    }
    return rules;
}

double score_of(const Target& target, const Goal& goal, const Skinning& skinning) {
    constexpr double joint_price = 0.01;  // as a share of the error
    double sum = 0;
    for (const double miss : misses_of(target.paths, skinning).of_points) sum += squared(squared(miss / goal.error));
    return std::sqrt(std::sqrt(sum / double(target.paths.points()))) + joint_price * double(skinning.joints());
}

double cost_of_miss(const Target& target, double miss) {
    return squared(miss) * total(target.point_weights) * total(target.frame_weights);
}

}  // namespace packer::bones
