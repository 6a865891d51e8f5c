// How far the skinned and morphed vertices of a decoded scene are from its source's, in world space, as clips play.
#pragma once

#include <unordered_set>

#include "lib/measure/clip_error.h"
#include "lib/scene/posing.h"

namespace packer {

// The vertices of a source mesh, each beside what became of it.
class PairedVertices {
public:
    struct Allowance {
        double limit = 1, head_start = 0;
    };

    // A pair that moves as an earlier one does is left out. `head_start` is added to its distance in every pose.
    void add(const Primitive& ours, size_t own, const Primitive& theirs, size_t other, double limit = 1,
             double head_start = 0);

    MovingVertices source, decoded;
    std::vector<Allowance> allowances;

private:
    std::unordered_set<std::string> seen_;
};

struct InstancePair {
    Instance source, decoded;
    size_t vertices = 0;  // the place of their PairedVertices
};

struct PosedError {
    double distance = 0;  // the farthest that a vertex is off
    double share = 0;     // the most that one has used of its own limit

    void add(const PosedError& other) {
        distance = std::max(distance, other.distance);
        share = std::max(share, other.share);
    }
};

// For each mesh of the source, over all its instances.
using PosedErrors = std::vector<PosedError>;

// Calls `visit` with an instance at rest, and then as it changes at the measured times of the clips.
void for_each_stance(const Scene& scene, std::span<const Clip> clips, const Instance& instance,
                     const std::function<void(const Stance&)>& visit);

class PosedMeasure {
public:
    // Both scenes must outlive it.
    PosedMeasure(const Scene& source, const Scene& decoded, std::vector<InstancePair> pairs,
                 std::vector<PairedVertices> vertices)
        : source_(source), decoded_(decoded), pairs_(std::move(pairs)), vertices_(std::move(vertices)) {}

    PosedErrors at_rest() const;

    // At the clip's checked times and midway between them, or at `most_times` of those, evenly spread.
    PosedErrors in_clip(const Clip& source_clip, const Player& decoded, size_t most_times = SIZE_MAX) const;

private:
    PosedError compare(const InstancePair& pair, const Stance& source, const Stance& decoded) const;

    const Scene& source_;
    const Scene& decoded_;
    std::vector<InstancePair> pairs_;
    std::vector<PairedVertices> vertices_;
};

}  // namespace packer
