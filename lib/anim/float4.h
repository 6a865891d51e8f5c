// Four frames at once. The compiler's vector type gives the same bits on every processor.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace packer::anim {

using Float4 = float __attribute__((vector_size(16)));

inline Float4 load4(const float* from) {
    Float4 values;
    std::memcpy(&values, from, sizeof values);
    return values;
}
inline void store4(Float4 values, float* to) { std::memcpy(to, &values, sizeof values); }
inline float sum_of(Float4 values) { return (values[0] + values[2]) + (values[1] + values[3]); }
inline Float4 larger(Float4 a, Float4 b) { return a > b ? a : b; }

inline Float4 smaller(Float4 a, Float4 b) { return a < b ? a : b; }

// Of numbers that are not negative.
inline Float4 square_root(Float4 values) {
#ifdef __SSE__
    return __builtin_ia32_sqrtps(values);
#else
    return Float4{std::sqrt(values[0]), std::sqrt(values[1]), std::sqrt(values[2]), std::sqrt(values[3])};
#endif
}

// For magnitudes below 2^22.
template <class Number>
Number nearest_whole(Number value) {
    return (value + 0x1.8p23f) - 0x1.8p23f;
}

// log2 of a positive number to within 0.01, for estimates of bits.
inline float rough_log2(float value) {
    const uint32_t bits = std::bit_cast<uint32_t>(value);
    const float mantissa = float(int32_t(bits & 0x7fffff)) * 0x1p-23f;
    return float(int32_t(bits >> 23) - 127) + mantissa * (1.3466f - 0.3466f * mantissa);
}

}  // namespace packer::anim
