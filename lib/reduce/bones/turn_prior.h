// A weak pull on each joint to turn as the surface that it moves does. Places alone leave a joint with few points free
// to spin, which swings those points between frames and takes their normals off the faces.
#pragma once

#include "lib/reduce/bones/fit_points.h"

namespace packer::bones {

// Seen from its surface, a joint should have the same attitude in all frames. Each frame costs about the square of the
// angle to the mean attitude, times the frame's weight and the joint's stiffness.
class TurnPrior {
public:
    // The target must have neighbours.
    TurnPrior(const Target& target, const SkinRules& rules, const Skinning& skinning);

    // Holds the attitudes that the joints have at rest, in place of the means. For when the bind pose stays.
    void anchor_at_rest(const std::vector<Track>& tracks);
    // For tracks of only this frame. It must be anchored.
    TurnPrior in_frame(size_t frame) const;

    // How much of the pull is towards the mean attitude, and so does not resist a turn that is the same in all frames.
    double free_share() const;
    double stiffness(size_t joint) const { return stiffnesses_[joint]; }
    double cost(const std::vector<Track>& tracks, std::span<const double> frame_weights) const;
    // For each frame, the small turn along the joint's axes that would take it to its attitude.
    std::vector<Vec3> wanted_turns(size_t joint, const Track& track, std::span<const double> frame_weights) const;

private:
    TurnPrior() = default;

    Mat3 attitude(size_t joint, const Track& track, size_t frame) const;
    Mat3 wanted_attitude(size_t joint, const Track& track, std::span<const double> frame_weights) const;

    std::vector<double> stiffnesses_;
    std::vector<std::vector<Mat3>> surface_turns_;  // for each joint and frame, from the rest pose
    std::vector<Mat3> anchors_;
};

}  // namespace packer::bones
