#include "lib/reduce/bones/blended_skin.h"

#include <algorithm>

#include "lib/base/progress.h"
#include "lib/reduce/bones/descend.h"
#include "lib/reduce/bones/extend.h"
#include "lib/reduce/bones/flatten.h"

namespace packer::bones {
namespace {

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
    constexpr int most_blended = 256, most_on_trial = 96, least_points_on_trial = 6, always_on_trial = 24;
    Goal goal{request, 0.2};
    goal.error /= framing.size;
    const int on_trial = std::clamp(int(points) / least_points_on_trial, always_on_trial, most_on_trial);
    goal.most_joints = std::min(request.most_joints, request.must_succeed ? most_blended : on_trial);
    return goal;
}

// A taut skin finds the bones of a character. Where it falls short there may be none, as under blend shapes, and a
// slack one does better: its joints stray from their points, and add up as shapes do. Sets the goal's tension.
std::optional<Skinning> first_skinning(const Target& target, Goal& goal) {
    Skinning taut = single_joint(target.paths), slack = taut;
    if (!grow_joints(target, goal, taut)) return std::nullopt;
    Goal slack_goal = goal;
    slack_goal.most_tension = 3e-4;
    if (!goal.must_succeed || goal.effort < 3 || link_rules(target, goal, taut).tension < slack_goal.most_tension)
        return taut;
    grow_joints(target, slack_goal, slack);
    if (score_of(target, goal, slack) > 0.9 * score_of(target, goal, taut)) return taut;
    goal = slack_goal;
    return slack;
}

void exchange_rounds(Target target, const Goal& goal, int rounds, Progress& progress, Skinning& skinning) {
    for (int round = 0; round < rounds; round++) {
        if (goal.must_succeed && round >= 2) stress_worst(skinning, target);
        exchange_joints(target, goal, round, skinning);
        progress.advance();
    }
}

}  // namespace

std::optional<Skinning> find_blended_skin(Paths paths, const SkinRequest& request) {
    constexpr int most_resamplings = 2, rounds_after_resampling = 1;
    const Framing framing = normalise(paths);
    Goal goal = goal_of(request, framing, paths.points());
    Progress progress("finding joints", goal.effort + most_resamplings * rounds_after_resampling + 3);

    Sample sample{.frames = distinct_frames(paths, 20)};
    sample.points = spread_points(paths_in(paths, sample.frames), std::max<int>(1200, 24 * goal.most_joints));
    Target target = target_of(paths, sample);
    std::optional<Skinning> first = first_skinning(target, goal);
    if (!first) return std::nullopt;
    progress.advance();
    exchange_rounds(target, goal, goal.effort, progress, *first);
    shed_joints(target, goal, *first);
    progress.advance();

    Skinning skinning = extend(paths, sample, goal, std::move(*first));
    for (int round = 0; round < most_resamplings && add_worst(paths, goal, skinning, sample); round++) {
        target = target_of(paths, sample);
        Skinning part = skinning_of(skinning, sample);
        descend(target, link_rules(target, goal, part), {4, 0.03}, part);
        exchange_rounds(target, goal, rounds_after_resampling, progress, part);
        skinning = extend(paths, sample, goal, std::move(part));
    }

    const Paths sketches = paths_in(paths, sample.frames);
    const Target whole = target_of(std::move(paths), nearest_paths(sketches, sketches));
    descend(whole, link_rules(whole, goal, skinning), {3, 0.02}, skinning);
    if (goal.must_succeed) flatten_misses(whole, goal, skinning);
    pin_rest_pose(whole.paths, skinning);
    restore(framing, skinning);
    progress.advance();
    return skinning;
}

}  // namespace packer::bones
