// Carries a posed humanoid over the ground: its hips follow the source's path, and give way to feet that are planted.
#pragma once

#include "lib/reduce/retarget/puppet.h"

namespace packer::retargeting {

struct Walkers {
    const Figure &source, &target;
    Vec3 source_origin;  // the point of the source's stage that stands for the target's home
};

// `poses` are the puppet's, one for each frame of the take.
void walk(const Walkers& walkers, const Take& take, const Puppet& puppet, std::vector<Pose>& poses);

}  // namespace packer::retargeting
