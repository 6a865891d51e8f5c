// Whether a rig that has a clip's joint names can also take its keys.
#pragma once

#include "lib/reduce/retarget/retarget.h"

namespace packer::retargeting {

enum class Kinship {
    same_rig,           // `transfer_clips` is exact
    other_proportions,  // it gives the right angles, but feet may slide or float
    other_pose,         // it gives a broken pose
};

Kinship kinship_of(const Cast& source, const Cast& target, const Rig& rig);

}  // namespace packer::retargeting
