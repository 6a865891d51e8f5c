// How far the skinned and morphed vertices of a decoded scene are from its source's, in world space, as clips play.
//
// Nothing says which vertex became which. Each source vertex is paired, once, with the one of its nearest decoded
// vertices that follows it best, and that pair is then measured at every time.
#pragma once

#include "lib/measure/clip_error.h"
#include "lib/scene/posing.h"

namespace packer {

struct InstancePair {
    Instance source, decoded;
};

// For each pair of instances, the farthest that a vertex is off.
using PairErrors = std::vector<double>;

class PosedMeasure {
public:
    // Both scenes must outlive it.
    PosedMeasure(const Scene& source, const Scene& decoded, std::vector<InstancePair> pairs);

    PairErrors at_rest() const;

    // At the clip's checked times and midway between them, or at `most_times` of those, evenly spread.
    PairErrors in_clip(const Clip& source_clip, const Player& decoded, size_t most_times = SIZE_MAX) const;

private:
    // A source mesh beside a decoded one.
    struct Match {
        MovingVertices source, decoded;
        std::vector<uint32_t> partners;  // for each source vertex
    };

    Match match(const InstancePair& pair) const;
    double distance(size_t pair, const Stance& source, const Stance& decoded) const;

    const Scene& source_;
    const Scene& decoded_;
    std::vector<InstancePair> pairs_;
    std::vector<Match> matches_;
    std::vector<size_t> match_of_pair_;
};

}  // namespace packer
