#include "lib/reduce/retarget/leg_solver.h"

#include <cmath>

namespace packer::retargeting {
namespace {

// What each part may do. Limbs are to point as the source's; wide hips must turn less than narrow ones over fixed feet.
constexpr double most_bone_swing = glm::radians(4.5), most_pelvis_swing = glm::radians(20.0);
constexpr Vec3 most_hips_shift(0.08, 0.15, 0.08);

// What moving a part costs, beside missing a goal by as much. Tuned with the constants of footing.cpp.
constexpr double hips_cost = 0.02, pelvis_cost = 0.02, bone_cost = 0.04;

// A fixed number of rounds from a fixed start makes the result continuous in time, converged or not.
constexpr int solver_rounds = 60;

// One step for a strut: `pull` draws its end, against a `stiffness` that is at least that of the goals.
Vec3 swung(const Vec3& strut, const Vec3& start, const Vec3& pull, double stiffness, double cost, double most) {
    const Vec3 axis = direction_of(start), wanted = direction_of(stiffness * strut + pull + cost * start);
    const double along = glm::dot(wanted, axis);
    if (along >= std::cos(most)) return wanted * glm::length(start);
    return (axis * std::cos(most) + direction_of(wanted - along * axis) * std::sin(most)) * glm::length(start);
}

}  // namespace

// Coordinate descent on the weighted squares of the misses.
Legs reach_goals(const Legs& start, const std::array<FootGoal, 2>& goals) {
    Legs legs = start;
    const auto pull_on = [&](int side) {
        const Vec3 socket = (legs.to_left_socket - start.to_left_socket) * (side == left_side ? 1.0 : -1.0);
        const Vec3 moved =
            legs.shift + socket + legs.thighs[side] - start.thighs[side] + legs.shins[side] - start.shins[side];
        return goals[side].weight * (goals[side].shift - moved);
    };
    const Vec3 both = goals[left_side].weight + goals[right_side].weight;
    for (int round = 0; round < solver_rounds; round++) {
        legs.shift = (both * legs.shift + pull_on(left_side) + pull_on(right_side)) / (both + hips_cost);
        legs.shift = glm::clamp(legs.shift, -most_hips_shift, most_hips_shift);
        legs.to_left_socket = swung(legs.to_left_socket, start.to_left_socket, pull_on(left_side) - pull_on(right_side),
                                    both.y, pelvis_cost, most_pelvis_swing);
        for (const int side : {left_side, right_side}) {
            for (const auto bones : {&Legs::thighs, &Legs::shins}) {
                (legs.*bones)[side] = swung((legs.*bones)[side], (start.*bones)[side], pull_on(side),
                                            goals[side].weight.y, bone_cost, most_bone_swing);
            }
        }
    }
    return legs;
}

}  // namespace packer::retargeting
