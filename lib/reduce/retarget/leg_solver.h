// Moves two feet towards their goals, and the rest of the body as little as may be.
//
//        o--+--o      Each line is a strut that may swing within a cone, and the point between the
//        |     |      hips' sockets may shift within a box. Bending a nearly straight knee would take
//        o     o      16 degrees to raise a foot by a hundredth of the leg, so the hips do most.
//        |     |
//        o     o
#pragma once

#include "lib/reduce/retarget/footing.h"

namespace packer::retargeting {

// Vectors on the stage, in leg lengths.
struct Legs {
    Vec3 shift{0};
    Vec3 to_left_socket{0};
    std::array<Vec3, 2> thighs{}, shins{};
};

// Each has one for each frame of the take; `goals` are those of the left and the right foot.
std::vector<Legs> reach_goals(const Take& take, std::span<const Legs> starts,
                              const std::array<std::vector<FootGoal>, 2>& goals, bool loops);

}  // namespace packer::retargeting
