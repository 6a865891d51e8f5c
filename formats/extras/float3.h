// Three floats to compute with. Where the compiler has vector types they stay in one register, which takes a third of
// the instructions; the bits are the same either way. Operators work lane by lane, and spread a float over the lanes.
#pragma once

#include "formats/extras/geometry.h"

namespace pk::float3 {

inline float least(float a, float b) { return a < b ? a : b; }
inline float most(float a, float b) { return a > b ? a : b; }

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__))

using Float3 = float __attribute__((vector_size(16)));    // nothing depends on the fourth lane
typedef Float3 StoredFloat3 __attribute__((aligned(4)));  // for a field of a struct in the memory of a load

inline Float3 each(float all) { return Float3{all, all, all, all}; }
inline Float3 rotated(Float3 v) { return Float3{v[1], v[2], v[0], v[3]}; }
#ifdef __SSE2__  // GCC finds these by itself only where neither side is a constant
inline Float3 least(Float3 a, Float3 b) { return __builtin_ia32_minps(a, b); }
inline Float3 most(Float3 a, Float3 b) { return __builtin_ia32_maxps(a, b); }
#else
inline Float3 least(Float3 a, Float3 b) { return a < b ? a : b; }
inline Float3 most(Float3 a, Float3 b) { return a > b ? a : b; }
#endif
inline Float3 without_nan(Float3 v) { return v == v ? v : Float3{}; }  // NOLINT(misc-redundant-expression)

#else

struct Float3 {
    float lanes[3];

    Float3() = default;
    Float3(float all) : lanes{all, all, all} {}
    Float3(float x, float y, float z) : lanes{x, y, z} {}

    float operator[](uint32_t lane) const { return lanes[lane]; }
};
using StoredFloat3 = Float3;

inline Float3 operator+(const Float3& a, const Float3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Float3 operator-(const Float3& a, const Float3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Float3 operator*(const Float3& a, const Float3& b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }
inline Float3 operator/(const Float3& a, const Float3& b) { return {a[0] / b[0], a[1] / b[1], a[2] / b[2]}; }

inline Float3 each(float all) { return all; }
inline Float3 rotated(const Float3& v) { return {v[1], v[2], v[0]}; }
inline Float3 least(const Float3& a, const Float3& b) {
    return {least(a[0], b[0]), least(a[1], b[1]), least(a[2], b[2])};
}
inline Float3 most(const Float3& a, const Float3& b) { return {most(a[0], b[0]), most(a[1], b[1]), most(a[2], b[2])}; }
inline Float3 without_nan(const Float3& v) {
    const auto number = [](float x) { return x == x ? x : 0; };
    return {number(v[0]), number(v[1]), number(v[2])};
}

#endif

PK_MUCH_CALLED inline Float3 float3_at(const float* values) { return Float3{values[0], values[1], values[2]}; }
inline void store(Float3 v, float* values) { values[0] = v[0], values[1] = v[1], values[2] = v[2]; }
inline Float3 float3_of(const geometry::Vector& v) { return Float3{v.x, v.y, v.z}; }
inline geometry::Vector vector_of(Float3 v) { return {v[0], v[1], v[2]}; }
inline void add_to(float* sum, Float3 more) { store(float3_at(sum) + more, sum); }

inline float sum_of(Float3 v) { return (v + rotated(v) + rotated(rotated(v)))[0]; }
inline float least_of(Float3 v) { return least(least(v, rotated(v)), rotated(rotated(v)))[0]; }
inline float most_of(Float3 v) { return most(most(v, rotated(v)), rotated(rotated(v)))[0]; }

// These give the bits of their namesakes in geometry.h.
inline float dot(Float3 a, Float3 b) { return sum_of(a * b); }
PK_MUCH_CALLED inline Float3 cross(Float3 a, Float3 b) { return rotated(a * rotated(b) - rotated(a) * b); }
inline Float3 lerp(Float3 a, Float3 b, float share) { return a + (b - a) * share; }
inline float length(Float3 v) { return square_root(dot(v, v)); }
inline Float3 unit_or(Float3 v, Float3 otherwise) {
    const float square = dot(v, v);
    return square > geometry::least_square ? v * inverse_sqrt(square) : otherwise;
}
inline Float3 unit(Float3 v) { return unit_or(v, Float3{}); }
inline Float3 reject(Float3 v, Float3 axis) { return v - axis * dot(v, axis); }
inline Float3 perpendicular(Float3 axis) {
    return unit(reject(axis[0] * axis[0] < 0.5f ? Float3{1, 0, 0} : Float3{0, 1, 0}, axis));
}

}  // namespace pk::float3
