// How a humanoid stands when it does nothing, which is what the poses of two rigs are compared from.
#pragma once

#include "lib/reduce/retarget/sole.h"

namespace packer::retargeting {

struct Figure {
    Humanoid joints;

    // Upright, facing forward, with level feet, and palms that face down or in. Arms may be out or hang.
    Pose neutral;
    bool neutral_is_known = false;  // the file has it, as a rest or bind pose; otherwise it is worked out

    Quat stage = no_turn;  // from a space with Y up and Z ahead to the file's world

    // On the stage, the point of the ground under the hips at rest. The zero pose of motion capture stands nowhere.
    std::optional<Vec3> home;

    std::array<Sole, 2> soles;
    double leg_length = 0;  // from hip to ankle
};

// `takes` are the skeleton's own. Without them the rig is a character, which stands as it rests.
Figure figure_of(const Skeleton& skeleton, const Humanoid& joints, std::span<const Take> takes);

}  // namespace packer::retargeting
