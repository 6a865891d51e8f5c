// Levenberg and Marquardt's method. After each step of the joints the points are solved anew, which also lets them
// change their links.
#include "lib/reduce/bones/descend.h"

#include <numeric>

#include "lib/reduce/bones/joint_system.h"

namespace packer::bones {
namespace {

// `settle` completes a skinning whose joints have moved, and returns its cost.
template <class Settle>
double take_steps(const Target& target, Points points, double tension, const Patience& patience, Skinning& skinning,
                  Settle settle) {
    constexpr double least_damping = 1e-7, shorter = 0.3;
    constexpr int most_rounds = 40, most_tries = 3;
    double cost = settle(skinning), damping = 1e-3;
    for (int step = 0; step < patience.steps; step++) {
        const JointSystem system(target, skinning, points, tension);
        const Twists twists = system.solve(damping, most_rounds);
        const double before = cost;
        double share = 1;
        for (int tries = 0; tries < most_tries && cost == before; tries++, share *= shorter) {
            Skinning trial{system.moved(twists, share), skinning.bindings};
            if (const double trial_cost = settle(trial); trial_cost < cost) {
                cost = trial_cost;
                skinning = std::move(trial);
                damping = std::max(least_damping, tries == 0 ? damping / 4 : damping);
            } else {
                damping *= 4;
            }
        }
        if (before - cost <= patience.least_gain * before) break;
    }
    return cost;
}

}  // namespace

double descend(const Target& target, const LinkRules& rules, const Patience& patience, Skinning& skinning) {
    const double cost = take_steps(target, Points::follow, rules.tension, patience, skinning,
                                   [&](Skinning& moved) { return fit_points(target, rules, moved); });
    drop_idle_joints(skinning);
    return cost;
}

void fit_tracks(const Target& target, const Patience& patience, Skinning& skinning) {
    take_steps(target, Points::stay, 0, patience, skinning,
               [&](const Skinning& moved) { return squared_misses(target, moved); });
}

double squared_misses(const Target& target, const Skinning& skinning) {
    std::vector<double> sums(skinning.bindings.size());
    parallel_batches(sums.size(), [&](size_t point) {
        const std::span<const Vec3> path = target.paths.of(point);
        double sum = 0;
        for (size_t frame = 0; frame < path.size(); frame++) {
            const Vec3 miss = place(skinning.tracks, skinning.bindings[point], frame) - path[frame];
            sum += target.frame_weights[frame] * glm::dot(miss, miss);
        }
        sums[point] = target.point_weights[point] * sum;
    });
    return std::accumulate(sums.begin(), sums.end(), 0.0);
}

}  // namespace packer::bones
