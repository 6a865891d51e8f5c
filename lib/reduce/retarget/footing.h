// Where a character's feet belong, so that they stand when and as the source's do.
#pragma once

#include "lib/reduce/retarget/figure.h"

namespace packer::retargeting {

// In legs: how uneven a captured floor is, and the least height that is taken for a step up or down from it.
constexpr double floor_noise = 0.05, least_step = 2 * floor_noise;

// Heel and ball of one foot at one time. Here all points are on the stage, in leg lengths over the ground.
struct Footprint {
    Vec3 heel, ball;
    double height;  // of its lowest point
};

// How far a point at this height is from the ground's concern: well under the ground, it is beyond a ledge.
double clearance_at(double height);

// How far a foot is to move, and how much that matters along each axis, from 0 to 1.
struct FootGoal {
    Vec3 shift{0}, weight{0};
};

// Of a take of the figure, whose ground is at `origin`.
std::vector<Footprint> footprints_of(const Figure& figure, int side, const Take& take, const Vec3& origin);

// Whether a foot keeps a height from `low` to `high` for longer than it would in passing or at the top of a jump.
bool stands_between(const Take& take, std::span<const Footprint> prints, double low, double high);

// For each of a foot's `rotations`, the small turn, as axis times angle, that keeps it from wobbling while it stands.
std::vector<Vec3> steadying_turns(const Take& take, std::span<const Footprint> source, std::span<const Quat> rotations,
                                  bool loops);

// `target` is where the foot comes by the source's angles alone. The goals of a take that `loops` do so too.
std::vector<FootGoal> foot_goals(const Take& take, std::span<const Footprint> source, std::span<const Footprint> target,
                                 bool loops);

}  // namespace packer::retargeting
