#include "lib/reduce/bones/turn_prior.h"

#include "lib/base/parallel.h"

namespace packer::bones {
namespace {

// The rotations that fit the edges from a joint's points to their neighbours. So even one point has a turn.
std::vector<Mat3> surface_turns(const Target& target, const Skinning& skinning, uint32_t joint,
                                std::span<const uint32_t> points) {
    const Paths& paths = target.paths;
    std::vector<Vec3> levers(paths.points(), Vec3(0));  // the sum of the edges at rest that end in each point
    for (const uint32_t point : points) {
        const double weight = skinning.bindings[point].weight_of(joint);
        for (const uint32_t other : target.neighbours[point]) {
            const Vec3 edge = weight * (paths.of(other)[0] - paths.of(point)[0]);
            levers[other] += edge;
            levers[point] -= edge;
        }
    }
    std::vector<Mat3> turns(paths.frames, Mat3(0));
    for (size_t point = 0; point < levers.size(); point++) {
        if (levers[point] == Vec3(0)) continue;
        for (size_t frame = 0; frame < paths.frames; frame++)
            turns[frame] += glm::outerProduct(paths.of(point)[frame], levers[point]);
    }
    turns[0] = Mat3(1);
    for (size_t frame = 1; frame < paths.frames; frame++) turns[frame] = rotation_from(turns[frame], turns[frame - 1]);
    return turns;
}

}  // namespace

TurnPrior::TurnPrior(const Target& target, const SkinRules& rules, const Skinning& skinning)
    : stiffnesses_(skinning.joints()), surface_turns_(skinning.joints()) {
    const std::vector<std::vector<uint32_t>> points = points_by_joint(skinning);
    parallel_for(points.size(), [&](size_t joint) {
        surface_turns_[joint] = surface_turns(target, skinning, joint, points[joint]);
        for (const uint32_t point : points[joint]) {
            stiffnesses_[joint] +=
                target.point_weights[point] * skinning.bindings[point].weight_of(joint) * rules[point].turn_price;
        }
    });
}

void TurnPrior::anchor_at_rest(const std::vector<Track>& tracks) {
    anchors_.clear();
    for (const Track& track : tracks) anchors_.push_back(rotation_of(track[0]));
}

TurnPrior TurnPrior::in_frame(size_t frame) const {
    TurnPrior one;
    one.stiffnesses_ = stiffnesses_;
    one.anchors_ = anchors_;
    for (const std::vector<Mat3>& turns : surface_turns_) one.surface_turns_.push_back({turns[frame]});
    return one;
}

double TurnPrior::free_share() const {
    // The rest draws the attitudes of all joints together, since a blend of opposed ones has no normal. Tuned on a wave
    // and a baked walk, whose bind pose a stronger pull hides.
    constexpr double share = 0.99;
    return anchors_.empty() ? share : 0;
}

Mat3 TurnPrior::attitude(size_t joint, const Track& track, size_t frame) const {
    return glm::transpose(surface_turns_[joint][frame]) * rotation_of(track[frame]);
}

Mat3 TurnPrior::wanted_attitude(size_t joint, const Track& track, std::span<const double> frame_weights) const {
    if (free_share() == 0) return anchors_[joint];
    Mat3 sum(0);
    double total = 0;
    for (size_t frame = 0; frame < track.size(); frame++) {
        sum += frame_weights[frame] * attitude(joint, track, frame);
        total += frame_weights[frame];
    }
    return free_share() / total * sum + Mat3(1 - free_share());
}

double TurnPrior::cost(const std::vector<Track>& tracks, std::span<const double> frame_weights) const {
    double sum = 0;
    for (size_t joint = 0; joint < tracks.size(); joint++) {
        // The mean moves with the joint, so its part of the cost rises half as fast as that of a fixed attitude.
        const Mat3 wanted = wanted_attitude(joint, tracks[joint], frame_weights);
        const Mat3 pull = anchors_.empty() ? (wanted + Mat3(1 - free_share())) / 2.0 : wanted;
        for (size_t frame = 0; frame < frame_weights.size(); frame++) {
            const Mat3 own = attitude(joint, tracks[joint], frame);
            const double alike = glm::dot(own[0], pull[0]) + glm::dot(own[1], pull[1]) + glm::dot(own[2], pull[2]);
            sum += stiffnesses_[joint] * frame_weights[frame] * (3 - 1.5 * free_share() - alike);
        }
    }
    return sum;
}

std::vector<Vec3> TurnPrior::wanted_turns(size_t joint, const Track& track,
                                          std::span<const double> frame_weights) const {
    const Mat3 wanted = wanted_attitude(joint, track, frame_weights);
    std::vector<Vec3> turns;
    turns.reserve(track.size());
    for (size_t frame = 0; frame < track.size(); frame++) {
        const Mat3 turn = glm::transpose(attitude(joint, track, frame)) * wanted;
        turns.push_back(0.5 * Vec3(turn[1][2] - turn[2][1], turn[2][0] - turn[0][2], turn[0][1] - turn[1][0]));
    }
    return turns;
}

}  // namespace packer::bones
