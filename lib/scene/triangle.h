// One triangle in space. Weights are barycentric.
#pragma once

#include <algorithm>
#include <array>

#include "lib/scene/math.h"

namespace packer {

using Triangle = std::array<Vec3, 3>;

inline double squared_length(const Vec3& vector) { return glm::dot(vector, vector); }

// Its length is twice the area.
inline Vec3 area_normal(const Triangle& triangle) {
    return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]);
}

inline Vec3 point_at(const Triangle& triangle, const Vec3& weights) {
    return triangle[0] * weights[0] + triangle[1] * weights[1] + triangle[2] * weights[2];
}

// How far along a segment it comes nearest to `point`, from 0 to 1.
inline double nearest_share(const Vec3& from, const Vec3& to, const Vec3& point) {
    const double square = squared_length(to - from);
    return square > 0 ? std::clamp(glm::dot(point - from, to - from) / square, 0.0, 1.0) : 0;
}

// Of the triangle's nearest point. On a side, the weight of the opposite corner is exactly 0. It may have no area.
inline Vec3 nearest_weights(const Triangle& triangle, const Vec3& point) {
    const Vec3 first = triangle[1] - triangle[0], second = triangle[2] - triangle[0], offset = point - triangle[0];
    const double aa = glm::dot(first, first), ab = glm::dot(first, second), bb = glm::dot(second, second);
    const double along_first = glm::dot(first, offset), along_second = glm::dot(second, offset);
    const double whole = aa * bb - ab * ab;
    const double v = bb * along_first - ab * along_second, w = aa * along_second - ab * along_first, u = whole - v - w;
    const bool has_area = whole > 1e-14 * aa * bb;
    if (has_area && u >= 0 && v >= 0 && w >= 0) return Vec3(u, v, w) * (1 / whole);

    Vec3 best(1, 0, 0);
    double least = std::numeric_limits<double>::infinity();
    const auto try_side = [&](int from, int to, double along, double square, double from_start) {
        const double share = along <= 0 ? 0 : along >= square ? 1 : along / square;
        const double distance = from_start + share * (share * square - 2 * along);  // squared, less that of `offset`
        if (distance >= least) return;
        least = distance;
        best = Vec3(0);
        best[from] = 1 - share;
        best[to] = share;
    };
    if (!has_area || w < 0) try_side(0, 1, along_first, aa, 0);
    if (!has_area || v < 0) try_side(0, 2, along_second, bb, 0);
    if (!has_area || u < 0)
        try_side(1, 2, along_second - along_first + aa - ab, aa + bb - 2 * ab, aa - 2 * along_first);
    return best;
}

inline double squared_distance(const Triangle& triangle, const Vec3& point) {
    return squared_length(point_at(triangle, nearest_weights(triangle, point)) - point);
}

}  // namespace packer
