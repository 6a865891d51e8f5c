// What "within the error" means for clips.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// A point that a node carries, and how far it may be from where the source has it, in world space.
struct Probe {
    int node = 0;
    Vec3 position{0};  // in the node's space
    double limit = 0;
    bool unscaled = false;  // it stays length(position) from the node in world space, whatever the source's scale
};

struct ClipLimits {
    static constexpr double default_weight_error = 0.005;

    // A node with no probe in its subtree is free: it stays at rest.
    std::vector<Probe> probes;

    // The error of each morph weight, by node and then by target; where there is none, the default.
    std::vector<std::vector<double>> weight_errors;

    // For each clip, a factor on all its limits; where there is none, 1.
    std::vector<double> clip_factors;

    double weight_error(size_t node, size_t target) const {
        const bool given = node < weight_errors.size() && target < weight_errors[node].size();
        return given ? weight_errors[node][target] : default_weight_error;
    }
    double clip_factor(size_t clip) const { return clip < clip_factors.size() ? clip_factors[clip] : 1; }
};

}  // namespace packer
