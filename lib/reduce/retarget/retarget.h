// Puts clips on a rig with other names, axes, rest pose and proportions. docs/retarget.md says what comes of them.
#pragma once

#include "lib/reduce/retarget/lost_keys.h"
#include "lib/reduce/transfer_clips.h"

namespace packer::retargeting {

// A file as the source or the target of motion. It refers to its scene, whose nodes must stay as they are.
struct Cast {
    Skeleton skeleton;
    std::vector<Figure> figures;  // its humanoids; of a source, only the one that moves most
    double floor = 0;             // the height of the floor that a source's humanoid plays on
};

Cast source_cast(const Scene& scene, const KnownParts& known = {});
Cast target_cast(const Scene& scene, const KnownParts& known = {});

// One rig of the target, and what is given of its map.
struct Rig {
    const Figure* figure = nullptr;  // only if the source is a humanoid too
    std::vector<int> namesakes;      // for each node of the source, the rig's of that name, or -1
    ChosenPairs chosen;
};

struct Retargeted {
    TransferredClips moved;
    std::vector<std::pair<int, int>> map;  // nodes of the source, and of the target
    LostKeys lost;
};

Retargeted retarget(const Cast& source, const Cast& target, const Rig& rig);

}  // namespace packer::retargeting
