// Vectors in space, of floats or of integers.
#pragma once

#include <stdint.h>

#include "formats/codec/real_math.h"

namespace pk::attributes {

template <class T>
struct Triple {
    T x, y, z;

    friend Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
    friend Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
    friend Triple operator*(Triple a, T factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
};

using Real3 = Triple<float>;
using Whole3 = Triple<int32_t>;

inline float dot(const Real3& a, const Real3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline int64_t dot(const Whole3& a, const Whole3& b) {
    return int64_t(a.x) * b.x + int64_t(a.y) * b.y + int64_t(a.z) * b.z;
}

inline Real3 cross(const Real3& a, const Real3& b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Zero stays zero.
inline Real3 unit(const Real3& a) { return a * inverse_sqrt(dot(a, a)); }

}  // namespace pk::attributes
