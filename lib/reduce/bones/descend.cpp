// Levenberg and Marquardt's method. After each step of the joints the points are solved anew, which also lets them
// change their links.
#include "lib/reduce/bones/descend.h"

#include <numeric>

#include "lib/reduce/bones/joint_system.h"

namespace packer::bones {
namespace {

// `settle` completes a skinning whose joints have moved, and returns its cost.
template <class Settle>
void take_steps(const Target& target, const SkinRules& rules, const TurnPrior& prior, const Patience& patience,
                Skinning& skinning, Settle settle) {
    constexpr double first_damping = 1e-3, least_damping = 1e-7, most_damping = 1, damping_factor = 4, shorter = 0.3;
    constexpr int most_rounds = 40, most_tries = 3;
    const auto cost_of = [&](Skinning& moved) {
        return settle(moved) + prior.cost(moved.tracks, target.frame_weights);
    };
    double cost = cost_of(skinning), damping = first_damping;
    for (int step = 0; step < patience.steps; step++) {
        const JointSystem system(target, skinning, rules, prior);
        const Twists twists = system.solve(damping, most_rounds);
        const double before = cost;
        double share = 1;
        for (int tries = 0; tries < most_tries && cost == before; tries++, share *= shorter) {
            Skinning trial{system.moved(twists, share), skinning.bindings};
            if (const double trial_cost = cost_of(trial); trial_cost < cost) {
                cost = trial_cost;
                skinning = std::move(trial);
                damping = std::max(least_damping, tries == 0 ? damping / damping_factor : damping);
            } else {
                damping *= damping_factor;
            }
        }
        // Where joints have a point or two, a step may overshoot by far more than the tries shorten it.
        if (cost == before && damping < most_damping) continue;
        if (before - cost <= patience.least_gain * before) break;
    }
}

}  // namespace

void descend(const Target& target, const SkinRules& rules, const Patience& patience, Skinning& skinning) {
    take_steps(target, rules, TurnPrior(target, rules, skinning), patience, skinning,
               [&](Skinning& moved) { return fit_points(target, rules, moved); });
    drop_idle_joints(skinning);
}

void fit_tracks(const Target& target, const TurnPrior& prior, const Patience& patience, Skinning& skinning) {
    take_steps(target, {}, prior, patience, skinning,
               [&](const Skinning& moved) { return squared_misses(target, moved); });
}

std::vector<double> point_costs(const Target& target, const Skinning& skinning) {
    std::vector<double> sums(skinning.bindings.size());
    parallel_batches(sums.size(), [&](size_t point) {
        const std::span<const Vec3> path = target.paths.of(point);
        double sum = 0;
        for (size_t frame = 0; frame < path.size(); frame++) {
            const Vec3 miss = place(skinning.tracks, skinning.bindings[point], frame) - path[frame];
            sum += target.frame_weights[frame] * glm::dot(miss, miss);
        }
        sums[point] = sum;
    });
    return sums;
}

double squared_misses(const Target& target, const Skinning& skinning) {
    const std::vector<double> costs = point_costs(target, skinning);
    return std::inner_product(costs.begin(), costs.end(), target.point_weights.begin(), 0.0);
}

}  // namespace packer::bones
