#include "lib/reduce/retarget/leg_solver.h"

#include <cmath>

#include "lib/reduce/retarget/relax.h"

namespace packer::retargeting {
namespace {

// What each part may do. Limbs are to point as the source's; wide hips must turn less than narrow ones over fixed feet.
constexpr double most_bone_swing = glm::radians(4.5), most_pelvis_swing = glm::radians(20.0);
constexpr Vec3 most_hips_shift(0.08, 0.15, 0.08);

// What moving a part costs, beside missing a goal by a leg's length: the hips for that length, the others for a radian.
struct Costs {
    double hips, pelvis, bone;
};

// Feet that take turns would jerk the hips. So their first answer is smoothed, and then they keep close to that.
// Tuned with the constants of footing.cpp.
constexpr Costs first_costs = {0.02, 0.006, 0.01}, final_costs = {1, 0.2, 0.01};
constexpr double smoothing_seconds = 0.04;

// A fixed number of rounds from a fixed start makes the result continuous in time, converged or not.
constexpr int solver_rounds = 60;

// The vector of the length of `start` that points nearest to `wanted`, within an angle of it.
Vec3 within_cone(const Vec3& wanted, const Vec3& start, double most) {
    const Vec3 axis = direction_of(start), direction = direction_of(wanted);
    const double along = glm::dot(direction, axis);
    if (along >= std::cos(most)) return direction * glm::length(start);
    return (axis * std::cos(most) + direction_of(direction - along * axis) * std::sin(most)) * glm::length(start);
}

// Coordinate descent on the weighted squares of the misses, and of the departures from `usual`. A goal's greatest
// weight is that of its height, which so bounds each step.
Legs solve_frame(const Legs& start, const Legs& usual, const std::array<FootGoal, 2>& goals, const Costs& costs) {
    Legs legs = usual;
    const auto pull_on = [&](int side) {
        const Vec3 socket = (legs.to_left_socket - start.to_left_socket) * (side == left_side ? 1.0 : -1.0);
        const Vec3 moved =
            legs.shift + socket + legs.thighs[side] - start.thighs[side] + legs.shins[side] - start.shins[side];
        return goals[side].weight * (goals[side].shift - moved);
    };
    const Vec3 both = goals[left_side].weight + goals[right_side].weight;
    for (int round = 0; round < solver_rounds; round++) {
        legs.shift = (both * legs.shift + pull_on(left_side) + pull_on(right_side) + costs.hips * usual.shift) /
                     (both + costs.hips);
        legs.shift = glm::clamp(legs.shift, -most_hips_shift, most_hips_shift);

        Vec3& socket = legs.to_left_socket;
        const Vec3 drawn = both.y * socket + pull_on(left_side) - pull_on(right_side);
        socket = within_cone(glm::dot(socket, socket) * drawn + costs.pelvis * usual.to_left_socket,
                             start.to_left_socket, most_pelvis_swing);
        for (const int side : {left_side, right_side}) {
            for (const auto bones : {&Legs::thighs, &Legs::shins}) {
                Vec3& bone = (legs.*bones)[side];
                const Vec3 own = (start.*bones)[side], pulled = goals[side].weight.y * bone + pull_on(side);
                bone = within_cone(glm::dot(bone, bone) * pulled + costs.bone * own, own, most_bone_swing);
            }
        }
    }
    return legs;
}

}  // namespace

std::vector<Legs> reach_goals(const Take& take, std::span<const Legs> starts,
                              const std::array<std::vector<FootGoal>, 2>& goals, bool loops) {
    const auto solve = [&](size_t frame, const Legs& usual, const Costs& costs) {
        return solve_frame(starts[frame], usual, {goals[left_side][frame], goals[right_side][frame]}, costs);
    };
    std::vector<Vec3> shifts, swings;
    for (size_t frame = 0; frame < starts.size(); frame++) {
        const Legs first = solve(frame, starts[frame], first_costs);
        shifts.push_back(first.shift);
        swings.push_back(first.to_left_socket - starts[frame].to_left_socket);
    }
    shifts = smoothed(take, std::move(shifts), smoothing_seconds, loops);
    swings = smoothed(take, std::move(swings), smoothing_seconds, loops);

    std::vector<Legs> reached;
    for (size_t frame = 0; frame < starts.size(); frame++) {
        Legs usual = starts[frame];
        usual.shift = shifts[frame];
        usual.to_left_socket += swings[frame];
        reached.push_back(solve(frame, usual, final_costs));
    }
    return reached;
}

}  // namespace packer::retargeting
