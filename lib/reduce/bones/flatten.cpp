// Lawson's method (1961): least squares whose weights are multiplied by the misses, again and again, tends to the least
// worst miss.
#include "lib/reduce/bones/flatten.h"

#include <algorithm>
#include <numeric>

#include "lib/base/parallel.h"
#include "lib/base/progress.h"
#include "lib/reduce/bones/descend.h"

namespace packer::bones {
namespace {

constexpr double least_point_weight = 0.1, least_frame_weight = 0.2;

// Keeps their mean at 1. None falls so low that its miss could become the worst in one step.
void reweigh(std::span<double> weights, std::span<const double> misses, double least_weight) {
    double sum = 0;
    for (size_t i = 0; i < weights.size(); i++) {
        weights[i] *= misses[i];
        sum += weights[i];
    }
    if (!(sum > 0)) return;
    const double scale = (1 - least_weight) * double(weights.size()) / sum;
    for (size_t i = 0; i < weights.size(); i++) weights[i] = least_weight + scale * weights[i];
}

Vec3 pinned_position(const std::vector<Track>& tracks, const Binding& binding, const Vec3& rest) {
    constexpr double collapsed = 1e-3;  // of the volume; joints that are half a turn apart flatten what is between them
    const Mat4 blend = blend_at(tracks, binding, 0);
    return glm::determinant(Mat3(blend)) > collapsed ? transform_point(glm::inverse(blend), rest) : binding.position;
}

double worst_miss_on(const std::vector<Track>& tracks, const Binding& binding, std::span<const Vec3> path) {
    double worst = 0;
    for (size_t frame = 0; frame < path.size(); frame++)
        worst = std::max(worst, glm::distance(place(tracks, binding, frame), path[frame]));
    return worst;
}

// With a weight for each point in each frame, joints and points can only be solved in turns.
class Flattener {
public:
    Flattener(const Target& target, const SkinRules& rules, Skinning skinning)
        : target_(target),
          frames_(target.paths.frames),
          skinning_(std::move(skinning)),
          prior_(target, rules, skinning_),
          weights_(target.paths.places.size()) {
        prior_.anchor_at_rest(skinning_.tracks);
        for (size_t i = 0; i < weights_.size(); i++)
            weights_[i] = target.point_weights[i / frames_] * target.frame_weights[i % frames_];
    }

    const Skinning& step() {
        constexpr double worth_refitting = 0.5;  // as a share of the worst miss
        std::vector<double> misses(weights_.size());
        parallel_batches(skinning_.bindings.size(), [&](size_t point) {
            for (size_t frame = 0; frame < frames_; frame++) {
                misses[point * frames_ + frame] = glm::distance(
                    place(skinning_.tracks, skinning_.bindings[point], frame), target_.paths.of(point)[frame]);
            }
        });
        reweigh(weights_, misses, least_point_weight);
        parallel_for(frames_ - 1, [&](size_t index) { fit_frame(uint32_t(index + 1)); });
        const double limit = worth_refitting * std::ranges::max(misses);
        parallel_batches(skinning_.bindings.size(), [&](size_t point) {
            if (std::ranges::max(std::span(misses).subspan(point * frames_, frames_)) > limit) fit_binding(point);
        });
        return skinning_;
    }

private:
    void fit_frame(uint32_t frame) {
        Target one = target_of(paths_in(target_.paths, {&frame, 1}), Neighbours());
        for (size_t point = 0; point < one.point_weights.size(); point++)
            one.point_weights[point] = weights_[point * frames_ + frame];
        Skinning pose{{}, skinning_.bindings};
        for (const Track& track : skinning_.tracks) pose.tracks.push_back({track[frame]});
        fit_tracks(one, prior_.in_frame(frame), {}, pose);
        for (size_t joint = 0; joint < pose.joints(); joint++) skinning_.tracks[joint][frame] = pose.tracks[joint][0];
    }

    // Among its own joints.
    void fit_binding(size_t point) {
        constexpr double rest_weight = 100;  // of all other frames together
        Binding& binding = skinning_.bindings[point];
        if (binding.count == 1) return;
        Binding own = binding;
        std::vector<double> weights(&weights_[point * frames_], &weights_[point * frames_] + frames_);
        weights[0] = rest_weight * std::accumulate(weights.begin(), weights.end(), 0.0);
        std::vector<Track> tracks;
        std::vector<uint32_t> joints;
        for (Link& link : own.links()) {
            tracks.push_back(skinning_.tracks[link.joint]);
            link.joint = uint32_t(joints.size());
            joints.push_back(link.joint);
        }
        const std::span<const Vec3> path = target_.paths.of(point);
        fit_point(tracks, TrackProducts(tracks, weights), weights, path, joints, {own.count}, own);
        for (Link& link : own.links()) link.joint = binding.slots[link.joint].joint;
        own.position = pinned_position(skinning_.tracks, own, path[0]);
        if (worst_miss_on(skinning_.tracks, own, path) < worst_miss_on(skinning_.tracks, binding, path)) binding = own;
    }

    const Target& target_;
    size_t frames_;
    Skinning skinning_;
    TurnPrior prior_;
    std::vector<double> weights_;
};

}  // namespace

void stress_worst(const Skinning& skinning, Target& target) {
    const Misses misses = misses_of(target.paths, skinning);
    reweigh(target.point_weights, misses.of_points, least_point_weight);
    reweigh(std::span(target.frame_weights).subspan(1), std::span(misses.of_frames).subspan(1), least_frame_weight);
}

void pin_rest_pose(const Paths& paths, Skinning& skinning) {
    for (size_t point = 0; point < paths.points(); point++) {
        Binding& binding = skinning.bindings[point];
        binding.position = pinned_position(skinning.tracks, binding, paths.of(point)[0]);
    }
}

// First with a weight for each point and one for each frame, which lets joints and points move together. The worst miss
// does not fall in every round, so the best is kept.
void flatten_misses(Target target, const Goal& goal, Skinning& skinning) {
    constexpr double rest_weight = 10;   // of all other frames together
    constexpr double slackening = 0.01;  // tension in so heavy a frame would draw the bind pose to it
    constexpr Patience patience{2, 0.02};
    SkinRules rules = link_rules(target, goal, skinning);
    for (LinkRules& own : rules) own.tension *= slackening;
    target.frame_weights[0] = rest_weight * double(target.paths.frames);

    Skinning moving = skinning;
    pin_rest_pose(target.paths, skinning);
    double least = worst_miss(target.paths, skinning);
    const auto keep_if_better = [&](Skinning trial) {
        pin_rest_pose(target.paths, trial);
        const double worst = worst_miss(target.paths, trial);
        if (worst < least) least = worst, skinning = std::move(trial);
    };
    const int joint_rounds = 3 + goal.effort, separate_rounds = 1 + 3 * goal.effort;
    Progress progress("evening out errors", joint_rounds + separate_rounds);
    for (int round = 0; round < joint_rounds; round++, progress.advance()) {
        if (least <= goal.aim()) continue;
        if (round > 0) stress_worst(moving, target);
        descend(target, rules, patience, moving);
        keep_if_better(moving);
    }
    Flattener flattener(target, rules, skinning);
    for (int round = 0; round < separate_rounds; round++, progress.advance()) {
        if (least > goal.aim()) keep_if_better(flattener.step());
    }
    drop_idle_joints(skinning);
}

}  // namespace packer::bones
