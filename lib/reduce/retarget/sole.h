// What of a foot touches the ground.
#pragma once

#include "lib/reduce/retarget/humanoid.h"

namespace packer::retargeting {

// Points of a foot that stands flat, from its ankle.
struct Sole {
    struct Corner {
        Vec3 point;
        double share_of_toes = 0;  // of its skin weights
    };

    Vec3 heel{0}, ball{0}, tip{0};  // on the ground. The foot bends at the ball, which is the tip of a stiff one
    std::vector<Corner> corners;    // those that may be lowest, however the foot is turned
};

// From the mesh, or else from the toes and an adult's proportions.
Sole sole_of(const Skeleton& skeleton, const Humanoid::Side& side, const Pose& neutral, double leg_length);

}  // namespace packer::retargeting
