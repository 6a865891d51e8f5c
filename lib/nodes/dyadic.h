// Rounding to multiples of a power of two, which the scene's bitstream stores in few bits.
#pragma once

#include <cmath>

#include "lib/scene/math.h"

namespace packer {

inline double largest_component(const Vec3& vector) {
    return glm::max(std::abs(vector.x), glm::max(std::abs(vector.y), std::abs(vector.z)));
}

// `value` on the coarsest grid whose nearest point has `error(point) <= limit`, or on the finest of `bits` bits.
template <class ErrorOf>
Vec3 round_dyadic(const Vec3& value, double limit, int bits, ErrorOf error) {
    if (error(Vec3(0)) <= limit) return Vec3(0);
    int top = 0;
    std::frexp(largest_component(value), &top);
    for (int used = 0;; used++) {
        const double step = std::ldexp(1.0, top - used);
        const Vec3 point = glm::round(value / step) * step + Vec3(0);  // the sum turns -0 into 0
        if (used == bits || error(point) <= limit) return point;
    }
}

inline Vec3 round_dyadic(const Vec3& value, double limit, int bits) {
    return round_dyadic(value, limit, bits, [&](const Vec3& point) { return glm::distance(point, value); });
}

constexpr int float_bits = 24;

}  // namespace packer
