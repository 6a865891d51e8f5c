// Four frames at once. The compiler's vector type gives the same bits on every processor.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace packer::anim {

#ifdef __GNUC__

using Float4 = float __attribute__((vector_size(16)));

// For each lane, `a < b ? then : otherwise`.
inline Float4 if_less(Float4 a, Float4 b, Float4 then, Float4 otherwise) { return a < b ? then : otherwise; }
inline Float4 if_outside(Float4 a, Float4 low, Float4 high, float then) { return ((a < low) | (a > high)) ? then : 0; }

#else

// The same in standard C++.
struct Float4 {
    float lanes[4] = {};

    Float4() = default;
    Float4(float all) : lanes{all, all, all, all} {}
    Float4(float a, float b, float c, float d) : lanes{a, b, c, d} {}

    float& operator[](size_t i) { return lanes[i]; }
    float operator[](size_t i) const { return lanes[i]; }

    friend Float4 operator+(Float4 a, Float4 b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]}; }
    friend Float4 operator-(Float4 a, Float4 b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2], a[3] - b[3]}; }
    friend Float4 operator*(Float4 a, Float4 b) { return {a[0] * b[0], a[1] * b[1], a[2] * b[2], a[3] * b[3]}; }
    friend Float4 operator/(Float4 a, Float4 b) { return {a[0] / b[0], a[1] / b[1], a[2] / b[2], a[3] / b[3]}; }
    friend Float4 operator-(Float4 a) { return {-a[0], -a[1], -a[2], -a[3]}; }
    Float4& operator+=(Float4 other) { return *this = *this + other; }
    Float4& operator-=(Float4 other) { return *this = *this - other; }
};

inline Float4 if_less(Float4 a, Float4 b, Float4 then, Float4 otherwise) {
    for (size_t i = 0; i < 4; i++) then[i] = a[i] < b[i] ? then[i] : otherwise[i];
    return then;
}
inline Float4 if_outside(Float4 a, Float4 low, Float4 high, float then) {
    return if_less(a, low, then, if_less(high, a, then, 0));
}

#endif

inline Float4 load4(const float* from) {
    Float4 values;
    std::memcpy(&values, from, sizeof values);
    return values;
}
inline void store4(Float4 values, float* to) { std::memcpy(to, &values, sizeof values); }
inline float sum_of(Float4 values) { return (values[0] + values[2]) + (values[1] + values[3]); }
inline Float4 larger(Float4 a, Float4 b) { return if_less(b, a, a, b); }
inline Float4 smaller(Float4 a, Float4 b) { return if_less(a, b, a, b); }

// Of numbers that are not negative.
inline Float4 square_root(Float4 values) {
#if defined(__GNUC__) && defined(__SSE__)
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
