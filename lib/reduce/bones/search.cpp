#include "lib/reduce/bones/search.h"

#include <algorithm>
#include <utility>

#include "lib/reduce/bones/change_joints.h"
#include "lib/reduce/bones/descend.h"

namespace packer::bones {
namespace {

constexpr Patience brief{4, 0.03}, thorough{15, 0.01};
constexpr double at_any_loss = std::numeric_limits<double>::infinity();

bool is_near_enough(const Target& target, const Goal& goal, const Skinning& skinning) {
    return worst_miss(target.paths, skinning) <= goal.aim();
}

// Smaller misses loosen the rules, which lets the misses fall further. With the right joints that goes on until none
// are left, so it must run its course before any joint is judged to be missing.
void improve(const Target& target, const Goal& goal, const Patience& patience, Skinning& skinning) {
    constexpr double worth_repeating = 0.9, settled_miss = 0.01;  // shares of the cost, and of the error
    const double settled = cost_of_miss(target, settled_miss * goal.error);
    double before = 0, cost = squared_misses(target, skinning);
    do {
        descend(target, link_rules(target, goal, skinning), patience, skinning);
        before = std::exchange(cost, squared_misses(target, skinning));
    } while (cost < worth_repeating * before && cost > settled);
}

// Tells whether any joint went.
bool remove_and_improve(const Target& target, const Goal& goal, size_t count, double most_loss, Skinning& skinning) {
    if (count == 0 || !remove_joints(target, link_rules(target, goal, skinning), count, most_loss, skinning))
        return false;
    improve(target, goal, brief, skinning);
    return true;
}

// Those over the limit go, and those that do next to nothing.
void prune(const Target& target, const Goal& goal, Skinning& skinning) {
    constexpr double idle_miss = 0.02;  // as a share of the error
    const double idle_loss = cost_of_miss(target, idle_miss * goal.error);
    for (bool removed = true; removed;) {
        const int excess = int(skinning.joints()) - goal.most_joints;
        removed = excess > 0 ? remove_and_improve(target, goal, (excess + 1) / 2, at_any_loss, skinning)
                             : remove_and_improve(target, goal, skinning.joints(), idle_loss, skinning);
    }
}

// A third of the points never miss by more. If that is over the error, corrections would cost more than the skin saves.
double typical_miss(const Target& target, const Skinning& skinning) {
    std::vector<double> misses = misses_of(target.paths, skinning).of_points;
    std::ranges::sort(misses);
    return misses[misses.size() / 3];
}

// Tells from how the typical miss falls with the joints whether it will ever reach the error. On cloth it falls no
// faster than the joints grow; on a character it collapses as they near those that it was baked from.
class Forecast {
public:
    bool is_hopeless(const Target& target, const Goal& goal, const Skinning& skinning) {
        constexpr double first_verdict = 16, least_span = 1.75, optimism = 1.5;
        const Stage now{double(skinning.joints()), typical_miss(target, skinning)};
        stages_.push_back(now);
        if (now.miss <= goal.final_error || now.joints < first_verdict) return false;
        Stage earlier = stages_.front();
        for (const Stage& stage : stages_) {
            if (least_span * stage.joints <= now.joints) earlier = stage;
        }
        if (earlier.joints >= now.joints) return false;
        const double rate = optimism * std::log(earlier.miss / now.miss) / std::log(now.joints / earlier.joints);
        return now.miss * std::pow(now.joints / goal.most_joints, std::max(rate, 1.0)) > goal.final_error;
    }

private:
    struct Stage {
        double joints, miss;
    };
    std::vector<Stage> stages_;
};

}  // namespace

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

// Past the first few, it takes two steps forward and one back. Spare joints hide a wrong bind pose, and then stay.
bool grow_joints(const Target& target, const Goal& goal, Skinning& skinning) {
    constexpr size_t first_few = 10, most_stalls = 2;
    constexpr size_t most_barren_rounds = 8;  // by then each place for a cut has been tried
    const size_t most_joints = goal.most_joints;
    Forecast forecast;
    double score = score_of(target, goal, skinning);
    size_t stalls = 0, barren_rounds = 0;
    // While a skin that must succeed is over its error, it stops only when cuts yield no more joints.
    const auto is_worth_going_on = [&] {
        if (stalls < most_stalls) return true;
        return goal.must_succeed && barren_rounds < most_barren_rounds &&
               worst_miss(target.paths, skinning) > goal.error;
    };
    size_t most_reached = skinning.joints();
    while (is_worth_going_on() && skinning.joints() < most_joints && !is_near_enough(target, goal, skinning)) {
        const size_t before = skinning.joints();
        split_joints(target, std::min(most_joints - before, 1 + before / 3), stalls, skinning);
        improve(target, goal, brief, skinning);
        if (!goal.must_succeed && forecast.is_hopeless(target, goal, skinning)) return false;
        if (before >= first_few && skinning.joints() > before)
            remove_and_improve(target, goal, (skinning.joints() - before) / 2, at_any_loss, skinning);
        const double last_score = std::exchange(score, score_of(target, goal, skinning));
        if (score >= last_score || skinning.joints() <= before) stalls++;
        barren_rounds = skinning.joints() > most_reached ? 0 : barren_rounds + 1;
        most_reached = std::max(most_reached, skinning.joints());
    }
    improve(target, goal, thorough, skinning);
    prune(target, goal, skinning);
    return goal.must_succeed || typical_miss(target, skinning) <= goal.error;
}

bool exchange_joints(const Target& target, const Goal& goal, size_t attempt, Skinning& skinning) {
    if (is_near_enough(target, goal, skinning)) return false;
    Skinning trial = skinning;
    split_joints(target, 2 + skinning.joints() / 8, attempt, trial);
    improve(target, goal, thorough, trial);
    prune(target, goal, trial);
    if (score_of(target, goal, trial) >= score_of(target, goal, skinning)) return false;
    skinning = std::move(trial);
    return true;
}

// It takes several at once while that works. A skin that is far from the error has none to spare.
void shed_joints(const Target& target, const Goal& goal, Skinning& skinning) {
    if (goal.must_succeed && worst_miss(target.paths, skinning) > 2 * goal.error) return;
    size_t count = 1 + skinning.joints() / 8;
    for (int tries = 0; count > 0 && tries < 3 + goal.effort; tries++) {
        Skinning trial = skinning;
        if (remove_and_improve(target, goal, count, at_any_loss, trial) &&
            score_of(target, goal, trial) <= score_of(target, goal, skinning)) {
            skinning = std::move(trial);
        } else {
            count /= 2;
        }
    }
}

}  // namespace packer::bones
