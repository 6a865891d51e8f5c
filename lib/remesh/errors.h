// How far a changed surface is from its source, or how far it may be.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace packer {

struct SurfaceErrors {
    double distance = 0;             // as a share of each point's reach, in every pose
    double normal = 0;               // degrees, of tangents too
    std::array<double, 2> uvs = {};  // of the first set, and of all further ones
    double color = 0;                // and of custom attributes, as a share of their range
    double weight = 0;               // of any joint

    void add(const SurfaceErrors& other) {
        distance = std::max(distance, other.distance);
        normal = std::max(normal, other.normal);
        uvs = {std::max(uvs[0], other.uvs[0]), std::max(uvs[1], other.uvs[1])};
        color = std::max(color, other.color);
        weight = std::max(weight, other.weight);
    }

    // At most 1 if all are within their limits.
    double share_of(const SurfaceErrors& limits) const {
        return std::max({distance / limits.distance, normal / limits.normal, uvs[0] / limits.uvs[0],
                         uvs[1] / limits.uvs[1], color / limits.color, weight / limits.weight});
    }
};

// The limits that suit a surface which may move by this share of the model's size. A texture slides about as far as the
// surface does; the others are slopes of it, and so follow its square root.
inline SurfaceErrors limits_beside(double share_of_size) {
    const double looseness = share_of_size / 0.001, root = std::sqrt(looseness);
    const double uv = std::clamp(0.001 * looseness, 1.0 / 4096, 1.0 / 16);
    return {1,
            std::clamp(15 * root, 4.0, 60.0),
            {uv, uv},
            std::clamp(0.02 * root, 1.0 / 128, 0.15),
            std::clamp(0.1 * root, 0.05, 0.4)};
}

}  // namespace packer
