#include "lib/reduce/bones/blended_skin.h"

#include <algorithm>

#include "lib/base/progress.h"
#include "lib/reduce/bones/descend.h"
#include "lib/reduce/bones/extend.h"
#include "lib/reduce/bones/flatten.h"
#include "lib/reduce/bones/search.h"

namespace packer::bones {
namespace {

constexpr double taut_tension = 0.2, slack_tension = 3e-4;
constexpr Patience last_touch{3, 0.02};

// Sums of squares keep their digits if each frame is about the origin, and the solver's ridges assume a size near 1.
struct Framing {
    std::vector<Vec3> centres;  // of each frame
    double size = 1;
};

Framing normalise(Paths& paths) {
    Framing framing{std::vector(paths.frames, Vec3(0))};
    for (size_t i = 0; i < paths.places.size(); i++) framing.centres[i % paths.frames] += paths.places[i];
    for (Vec3& centre : framing.centres) centre /= double(paths.points());
    Box box;
    for (size_t i = 0; i < paths.places.size(); i++) box.add(paths.places[i] -= framing.centres[i % paths.frames]);
    if (box.longest_side() > 0) framing.size = box.longest_side();
    for (Vec3& at : paths.places) at /= framing.size;
    return framing;
}

// Moves the whole bind pose too, so that the joint with the most weight is at rest in it.
void restore(const Framing& framing, Skinning& skinning) {
    std::vector<double> masses(skinning.joints());
    for (const Binding& binding : skinning.bindings) {
        for (const Link& link : binding.links()) masses[link.joint] += link.weight;
    }
    for (Track& track : skinning.tracks) {
        for (size_t frame = 0; frame < track.size(); frame++) {
            for (int row = 0; row < 3; row++)
                track[frame][row].w = track[frame][row].w * framing.size + framing.centres[frame][row];
        }
    }
    const Placement anchor = skinning.tracks[std::ranges::max_element(masses) - masses.begin()][0];
    const Mat4 back = glm::inverse(matrix_of(anchor));
    for (Binding& binding : skinning.bindings) binding.position = place(anchor, binding.position * framing.size);
    for (Track& track : skinning.tracks) {
        for (Placement& placement : track) placement = placement_of(matrix_of(placement) * back);
    }
}

Goal goal_of(const SkinRequest& request, const Framing& framing, size_t points) {
    // Time grows with the square of the joints that blend. With fewer points to a joint, a skin saves no bytes.
    constexpr int most_blended = 256, most_on_trial = 64, least_points_on_trial = 12, always_on_trial = 24;
    Goal goal{request, taut_tension};
    goal.error /= framing.size;
    goal.final_error = goal.error;
    const int on_trial = std::clamp(int(points) / least_points_on_trial, always_on_trial, most_on_trial);
    goal.most_joints = std::min(request.most_joints, request.must_succeed ? most_blended : on_trial);
    return goal;
}

Sample first_sample(const Paths& paths, const Goal& goal) {
    constexpr int frames = 20, least_points = 1200, points_per_joint = 12;
    Sample sample{.frames = distinct_frames(paths, frames)};
    sample.points =
        spread_points(paths_in(paths, sample.frames), std::max(least_points, points_per_joint * goal.most_joints));
    return sample;
}

// Aimed straight at a fine error, the search would bury each flaw of its first joints under further ones.
bool grow_in_stages(const Target& target, const Goal& goal, Skinning& skinning) {
    constexpr double first_error = 2e-3, refinement = 3, least_ratio = 1.5;  // the first is a share of the size
    Goal stage = goal;
    for (stage.error = first_error; stage.error > least_ratio * goal.error; stage.error /= refinement) {
        if (!grow_joints(target, stage, skinning)) return false;
        if (int(skinning.joints()) == goal.most_joints) break;
        shed_joints(target, stage, skinning);
    }
    return grow_joints(target, goal, skinning);
}

// A taut skin finds the bones of a character. Where it falls short there may be none, as under blend shapes, and a
// slack one does better: its joints stray from their points, and add up as shapes do. Sets the goal's tension.
std::optional<Skinning> first_skinning(const Target& target, Goal& goal) {
    constexpr int least_effort_for_slack = 3;
    constexpr double clearly_better = 0.9;  // a slack skin takes more bytes, and its normals follow less well
    Skinning taut = single_joint(target.paths), slack = taut;
    if (!grow_in_stages(target, goal, taut)) return std::nullopt;
    const double tension = std::ranges::max(link_rules(target, goal, taut), {}, &LinkRules::tension).tension;
    if (!goal.must_succeed || goal.effort < least_effort_for_slack || tension < slack_tension ||
        worst_miss(target.paths, taut) <= goal.error)
        return taut;

    Goal slack_goal = goal;
    slack_goal.most_tension = slack_tension;
    grow_joints(target, slack_goal, slack);
    if (score_of(target, goal, slack) > clearly_better * score_of(target, goal, taut)) return taut;
    goal = slack_goal;
    return slack;
}

// A round for each level of effort, until half have failed. The later ones lean towards the worst points, so a skin on
// trial, whose worst misses are corrected, does without them.
void exchange_rounds(Target target, const Goal& goal, Progress& progress, Skinning& skinning) {
    constexpr int even_rounds = 2;
    int failures = 0;
    for (int round = 0; round < goal.effort; round++, progress.advance()) {
        if (2 * failures >= goal.effort || (!goal.must_succeed && 2 * round >= goal.effort)) continue;
        if (goal.must_succeed && round >= even_rounds) stress_worst(skinning, target);
        if (!exchange_joints(target, goal, round, skinning)) failures++;
    }
}

// The joints and weights of all points in all frames. Where the sample has missed something, it takes that in.
Skinning extend_and_mend(const Paths& paths, const Goal& goal, Sample& sample, Skinning sampled) {
    constexpr int most_rounds = 3;
    Skinning whole = extend(paths, sample, goal, std::move(sampled));
    for (int round = 0; round < most_rounds && add_worst(paths, goal, whole, sample); round++) {
        const Target target = target_of(paths, sample);
        sampled = skinning_of(whole, sample);
        descend(target, link_rules(target, goal, sampled), last_touch, sampled);
        if (worst_miss(target.paths, sampled) > goal.error) grow_joints(target, goal, sampled);
        whole = extend(paths, sample, goal, std::move(sampled));
    }
    return whole;
}

}  // namespace

std::optional<Skinning> find_blended_skin(Paths paths, const SkinRequest& request) {
    const Framing framing = normalise(paths);
    Goal goal = goal_of(request, framing, paths.points());
    Sample sample = first_sample(paths, goal);
    const Target target = target_of(paths, sample);

    Progress progress("finding joints", goal.effort + 3);
    std::optional<Skinning> sampled = first_skinning(target, goal);
    if (!sampled) return std::nullopt;
    shed_joints(target, goal, *sampled);
    progress.advance();
    exchange_rounds(target, goal, progress, *sampled);
    if (goal.effort > 0) shed_joints(target, goal, *sampled);
    progress.advance();

    Skinning skinning = extend_and_mend(paths, goal, sample, std::move(*sampled));
    const Paths sketches = paths_in(paths, sample.frames);
    Target whole = target_of(std::move(paths), nearest_paths(sketches, sketches));
    descend(whole, link_rules(whole, goal, skinning), last_touch, skinning);
    progress.advance();
    if (goal.must_succeed) {
        flatten_misses(std::move(whole), goal, skinning);
    } else {
        pin_rest_pose(whole.paths, skinning);
    }
    restore(framing, skinning);
    return skinning;
}

}  // namespace packer::bones
