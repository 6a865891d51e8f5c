// The constants were tuned on three baked characters, two MD2 models, a flag and two sets of blend shapes.
#include "lib/reduce/bones/search.h"

#include <algorithm>
#include <numeric>

#include "lib/reduce/bones/change_joints.h"
#include "lib/reduce/bones/descend.h"

namespace packer::bones {
namespace {

constexpr Patience brief{8, 0.03}, thorough{15, 0.01};
constexpr double at_any_loss = std::numeric_limits<double>::infinity();

double total(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

bool is_near_enough(const Target& target, const Goal& goal, const Skinning& skinning) {
    return std::ranges::max(worst_misses(target.paths, skinning)) <= goal.aim();
}

void improve(const Target& target, const Goal& goal, const Patience& patience, Skinning& skinning) {
    descend(target, link_rules(target, goal, skinning), patience, skinning);
}

// Those over the limit go, and those that do next to nothing.
void prune(const Target& target, const Goal& goal, Skinning& skinning) {
    constexpr double idle_miss = 0.02;  // as a share of the error, if all points were to miss by it
    const double idle_loss =
        std::pow(idle_miss * goal.error, 2) * total(target.point_weights) * total(target.frame_weights);
    while (true) {
        const int excess = int(skinning.joints()) - goal.most_joints;
        const size_t count = excess > 0 ? (excess + 1) / 2 : skinning.joints();
        if (!remove_joints(target, link_rules(target, goal, skinning), count, excess > 0 ? at_any_loss : idle_loss,
                           skinning))
            return;
        improve(target, goal, brief, skinning);
    }
}

// Tells from how the typical miss falls with the joints whether it will ever reach the error. On cloth it falls no
// faster than the joints grow; on a character it collapses as they near those that it was baked from.
class Forecast {
public:
    bool is_hopeless(const Target& target, const Goal& goal, const Skinning& skinning) {
        constexpr double first_verdict = 16, optimism = 1.5;
        std::vector<double> misses = worst_misses(target.paths, skinning);
        std::ranges::sort(misses);
        const Stage now{double(skinning.joints()), misses[misses.size() / 3]};
        stages_.push_back(now);
        if (now.miss <= goal.error || now.joints < std::min<double>(first_verdict, goal.most_joints)) return false;
        Stage earlier = stages_.front();
        for (const Stage& stage : stages_) earlier = 1.75 * stage.joints <= now.joints ? stage : earlier;
        if (earlier.joints >= now.joints) return true;
        const double rate = optimism * std::log(earlier.miss / now.miss) / std::log(now.joints / earlier.joints);
        return now.miss * std::pow(now.joints / goal.most_joints, std::max(rate, 1.0)) > goal.error;
    }

private:
    struct Stage {
        double joints, miss;
    };
    std::vector<Stage> stages_;
};

}  // namespace

// Both fade with the misses, so a cache that some skin explains is in the end fitted without bias.
LinkRules link_rules(const Target& target, const Goal& goal, const Skinning& skinning) {
    constexpr double share_of_cost = 0.02, share_of_error = 0.02;
    constexpr double tension_per_square = 3000;
    const double frames = total(target.frame_weights);
    const double mean_square = squared_misses(target, skinning) / total(target.point_weights) / frames;
    return {std::clamp<size_t>(goal.most_weights, 1, most_links),
            frames * (std::pow(share_of_error * goal.error, 2) + share_of_cost * mean_square),
            std::min(goal.most_tension, tension_per_square * mean_square)};
}

Skinning single_joint(const Paths& paths) {
    Skinning skinning{{Track(paths.frames)}};
    for (size_t frame = 0; frame < paths.frames; frame++) {
        RigidFit fit;
        for (size_t point = 0; point < paths.points(); point++) fit.add(paths.of(point)[0], paths.of(point)[frame]);
        skinning.tracks[0][frame] = fit.solve();
    }
    for (size_t point = 0; point < paths.points(); point++)
        skinning.bindings.push_back(rigid_binding(paths.of(point)[0], 0));
    return skinning;
}

bool grow_joints(const Target& target, const Goal& goal, Skinning& skinning) {
    const size_t most_joints = goal.most_joints;
    Forecast forecast;
    for (size_t stalls = 0; stalls < 2 && skinning.joints() < most_joints && !is_near_enough(target, goal, skinning);) {
        const size_t before = skinning.joints();
        split_joints(target, std::min(most_joints - before, 1 + before / 3), stalls, skinning);
        improve(target, goal, brief, skinning);
        if (!goal.must_succeed && forecast.is_hopeless(target, goal, skinning)) return false;
        stalls += skinning.joints() <= before;
    }
    improve(target, goal, thorough, skinning);
    prune(target, goal, skinning);
    return true;
}

void exchange_joints(const Target& target, const Goal& goal, size_t attempt, Skinning& skinning) {
    if (is_near_enough(target, goal, skinning)) return;
    Skinning trial = skinning;
    split_joints(target, 2 + skinning.joints() / 8, attempt, trial);
    improve(target, goal, thorough, trial);
    prune(target, goal, trial);
    if (score_of(target, goal, trial) < score_of(target, goal, skinning)) skinning = std::move(trial);
}

// It takes several at once while that works.
void shed_joints(const Target& target, const Goal& goal, Skinning& skinning) {
    for (size_t count = 1 + skinning.joints() / 8; count > 0 && skinning.joints() > 1;) {
        Skinning trial = skinning;
        remove_joints(target, link_rules(target, goal, skinning), count, at_any_loss, trial);
        improve(target, goal, brief, trial);
        improve(target, goal, thorough, trial);
        if (trial.joints() < skinning.joints() && score_of(target, goal, trial) <= score_of(target, goal, skinning)) {
            skinning = std::move(trial);
        } else {
            count /= 2;
        }
    }
}

double score_of(const Target& target, const Goal& goal, const Skinning& skinning) {
    constexpr double joint_price = 0.01;  // as a share of the error
    double sum = 0;
    for (const double miss : worst_misses(target.paths, skinning)) sum += std::pow(miss / goal.error, 4);
    return std::sqrt(std::sqrt(sum / double(target.paths.points()))) + joint_price * double(skinning.joints());
}

}  // namespace packer::bones
