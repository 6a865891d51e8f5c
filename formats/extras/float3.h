// Three floats to compute with. Where the compiler has vector types they stay in one register, which takes a third of
// the instructions; the bits are the same either way. In memory they are plain floats, or a geometry::Vector.
#pragma once

#include <stdint.h>

namespace pk::float3 {

#if defined(__GNUC__) && (defined(__SSE2__) || defined(__aarch64__))

using Float3 = float __attribute__((vector_size(16)));  // nothing depends on the fourth lane

inline Float3 rotated(Float3 v) { return Float3{v[1], v[2], v[0], v[3]}; }

#else

struct Float3 {
    float lanes[3];

    float operator[](uint32_t lane) const { return lanes[lane]; }
};

inline Float3 rotated(const Float3& v) { return {v[1], v[2], v[0]}; }
inline Float3 operator+(const Float3& a, const Float3& b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }
inline Float3 operator-(const Float3& a, const Float3& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }
inline Float3 operator*(const Float3& a, const Float3& b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2]}; }

#endif

inline Float3 float3_at(const float* values) { return Float3{values[0], values[1], values[2]}; }
inline void store(Float3 v, float* values) { values[0] = v[0], values[1] = v[1], values[2] = v[2]; }
inline void add_to(float* sum, Float3 more) { store(float3_at(sum) + more, sum); }
inline Float3 cross(Float3 a, Float3 b) { return rotated(a * rotated(b) - rotated(a) * b); }

}  // namespace pk::float3
