// The Gauss-Newton step of all joints in all frames at once.
#pragma once

#include "lib/reduce/bones/turn_prior.h"

namespace packer::bones {

// A small move of a joint in one frame, along the axes of the bind pose and about the joint's centre.
struct Twist {
    Vec3 turn{0}, shift{0};
};
using Twists = std::vector<Twist>;  // each joint's frames in turn

// How a joint's points resist a twist, if nothing else gives way.
struct JointInertia {
    Vec3 centre{0};
    Mat3 turning{0}, inverse_turning{0};
    double mass = 0;

    // From the sum of u * transpose(u), where u is (position, 1) times a point's weight. `stiffness` resists any turn.
    explicit JointInertia(const Mat4& moments, double stiffness = 0);

    // The force of misses whose sum of u * transpose(miss) is `moments`.
    Twist force(const Placement& placement, const Placement& moments) const;
    Twist yield_to(const Twist& force) const { return {inverse_turning * force.turn, force.shift / mass}; }
};

class JointSystem {
public:
    // Bind positions and weights follow the step by their rules. With no rules, they stay.
    JointSystem(const Target& target, const Skinning& skinning, const SkinRules& rules, const TurnPrior& prior);

    // `damping` is Levenberg and Marquardt's, as a share of each joint's inertia.
    Twists solve(double damping, int most_rounds) const;
    std::vector<Track> moved(const Twists& step, double share) const;

private:
    // Two joints that share a point. Each comes in both orders, and each joint pairs with itself.
    struct Pair {
        uint32_t first, second;
        Mat4 moments{0};
    };

    void list_pairs(const SkinRules& rules);
    void invert_point_systems();
    void sum_forces();
    void add_prior_response(size_t joint, const Twists& step, Twists& forces) const;
    void add_answer(size_t point, std::span<const Mat4> products, std::span<Mat4> answers) const;
    std::vector<Mat4> answer_of_points(const std::vector<Track>& changes) const;
    Twists times(const Twists& step, double damping) const;
    Twists preconditioned(const Twists& forces, double damping) const;

    const Target& target_;
    const Skinning& skinning_;
    const TurnPrior& prior_;
    bool points_follow_;
    double mean_tension_ = 0;
    size_t frames_;
    std::vector<double> felt_weights_;  // of the frames; points give way to a heavy rest pose, so it feels lighter
    std::vector<Pair> pairs_;
    std::vector<std::vector<uint32_t>> pairs_of_joint_;  // those in which it comes first
    std::vector<uint32_t> point_pairs_;                  // for each point in turn, those of its links, row by row
    std::vector<double> point_inverses_;                 // for each point in turn, the inverse of its matrix
    std::vector<size_t> pair_starts_, inverse_starts_;   // where each point's are in those two
    std::vector<JointInertia> inertias_;
    Twists forces_;
};

}  // namespace packer::bones
