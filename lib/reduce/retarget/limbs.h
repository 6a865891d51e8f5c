// Finding the arms and legs of a rig from the shape of its tree.
#pragma once

#include "lib/reduce/retarget/skeleton.h"

namespace packer::retargeting {

// An upper arm, forearm and hand, or a thigh, shin and foot. Only a hand may be missing.
struct Limb {
    int upper = -1, lower = -1, end = -1;
};

struct Limbs {
    std::array<Limb, 2> arms, legs;  // left, then right
};

// Whether legs carry on the line of the trunk, as those of a quadruped do not. Each point is between left and right.
bool stands_upright(const Vec3& ankles, const Vec3& hips, const Vec3& shoulders);

// Looks at and below `top` for two pairs of like branches that, in `pose`, lie as the limbs of one who stands.
std::optional<Limbs> limbs_by_shape(const Skeleton& skeleton, int top, const Pose& pose);

}  // namespace packer::retargeting
