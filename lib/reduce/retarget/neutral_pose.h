// Telling a T or an A pose from any other, and making one from motion where a file has none.
#pragma once

#include "lib/reduce/retarget/humanoid.h"

namespace packer::retargeting {

// Between the left and the right joint.
Vec3 middle_of(const Humanoid& body, const Pose& pose, Limb Humanoid::Side::*limb, int Limb::*joint);

// From a body's own axes to those of the pose's space, by its hips and shoulders.
Quat axes_of_body(const Humanoid& body, const Pose& pose);

// Whether the body stands straight and alike on both sides, with its arms out or down. It may lie in any direction.
bool is_neutral(const Humanoid& body, const Pose& pose);

// A T pose in the body's own axes, from whichever of the rest pose and the frames is nearest to one.
Pose work_out_neutral(const Skeleton& skeleton, const Humanoid& body, std::span<const Take> takes);

// Turns the feet of `neutral` to how they lie when the body stands on them. `up` is that of the takes' world.
void level_feet(const Skeleton& skeleton, const Humanoid& body, std::span<const Take> takes, const Vec3& up,
                Pose& neutral);

}  // namespace packer::retargeting
