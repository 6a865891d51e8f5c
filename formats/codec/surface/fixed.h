// Fixed-point numbers and vectors. Every result is bounded, so that no input can overflow what follows.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "formats/codec/builtins.h"
#include "formats/codec/mixer.h"
#include "formats/codec/simd.h"
#include "formats/codec/surface/front.h"

namespace pk::surface {

using Length4 = int32_t;  // in sixteenths of a cell
using Log8 = int32_t;     // a logarithm to base 2, in 256ths
constexpr Length4 cell = 16;
constexpr int32_t unit = 1 << 16;
constexpr int32_t greatest = 1 << 26;
constexpr int32_t feature_unit = 256;  // of what a model weighs

constexpr int32_t absolute(int32_t value) { return value < 0 ? -value : value; }
constexpr int32_t larger(int32_t a, int32_t b) { return a > b ? a : b; }
constexpr int32_t saturated(int64_t value) {
    if (uint64_t(value + greatest) <= 2 * uint64_t(greatest)) return int32_t(value);

    return value < 0 ? -greatest : greatest;
}
constexpr int32_t scaled(int32_t value, int32_t factor) {
    return saturated((int64_t(value) * factor + unit / 2) >> 16);
}

// Long division, for processors that would call a helper routine.
constexpr int64_t divide_by_bits(int64_t dividend, int64_t divisor) {
    int64_t rest = dividend < 0 ? -dividend : dividend, part = divisor < 0 ? -divisor : divisor, quotient = 0, bit = 1;
    for (; part <= rest >> 1; part <<= 1) bit <<= 1;
    for (; bit; bit >>= 1, part >>= 1) {
        if (rest < part) continue;
        rest -= part;
        quotient |= bit;
    }
    return (dividend < 0) == (divisor < 0) ? quotient : -quotient;
}

#if SIZE_MAX > UINT32_MAX || defined(__wasm__)
constexpr bool divides_64_bits = true;
#else
constexpr bool divides_64_bits = false;
#endif

// Rounds towards zero and saturates. A division by zero gives zero.
inline int32_t divide(int64_t dividend, int64_t divisor) {
    if (!divisor) return 0;
    if constexpr (divides_64_bits) return saturated(dividend / divisor);
    return saturated(divide_by_bits(dividend, divisor));
}

// Both are below 2^63, and the divisor is not zero.
inline uint64_t quotient(uint64_t dividend, uint64_t divisor) {
    if constexpr (divides_64_bits) return dividend / divisor;
    return uint64_t(divide_by_bits(int64_t(dividend), int64_t(divisor)));
}

inline int32_t ratio(int32_t part, int32_t whole) { return divide(int64_t(part) * unit, whole); }

// The place of the highest bit that is set, or 0.
inline uint32_t top_bit(uint32_t bits) { return 31 ^ uint32_t(PK_LEADING_ZEROS(bits | 1)); }

// Straight between powers of two, which is within 0.09. The logarithm of 0 is 0.
PK_INLINE Log8 logarithm(int32_t value) {
    const uint32_t bits = uint32_t(value), exponent = top_bit(bits);
    return Log8(exponent << 8 | (bits << (31 - exponent) >> 23 & 255));
}

// The same of a positive value, in a way that vectorises: by the top bits of a float. One lower bit is cleared, so that
// no rounding can reach them.
inline Log8 lane_logarithm(int32_t value) {
    return (PK_BIT_CAST(int32_t, float(value & ~(value >> 23))) >> 15) - (127 << 8);
}

// The inverse of `logarithm`, from 1 to 2^24.
inline int32_t exponential(Log8 power) {
    const uint32_t bounded = uint32_t(clamp(power, 0, 24 << 8));
    return int32_t((bounded << 23 | 1u << 31) >> (31 - (bounded >> 8)));
}

// An offset in Length4, or a direction whose length is `unit`.
struct Vector {
    int32_t axis[3];

    int32_t& operator[](uint32_t i) { return axis[i]; }
    int32_t operator[](uint32_t i) const { return axis[i]; }
};

constexpr Vector operator+(const Vector& a, const Vector& b) {
    return {a.axis[0] + b.axis[0], a.axis[1] + b.axis[1], a.axis[2] + b.axis[2]};
}

constexpr int32_t offset_reach = 1 << 20;  // in cells

PK_INLINE Length4 offset(int32_t from, int32_t to) {
    return clamp(wrapping_difference(to, from), -offset_reach, offset_reach) * cell;
}

PK_INLINE Vector offset(const GridPoint& from, const GridPoint& to) {
    Vector result;
    if constexpr (PK_SIMD) {  // nearly all are within reach, and one test for that is quicker than three clamps
        uint32_t spread = 0;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            const int32_t cells = wrapping_difference(to.axis[i], from.axis[i]);
            spread |= uint32_t(cells) + offset_reach;
            result[i] = wrapping_product(cells, cell);
        }
        if (spread < 2 * offset_reach) [[likely]]
            return result;
    }
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) result[i] = offset(from.axis[i], to.axis[i]);
    return result;
}

PK_INLINE void move(Vector& vector, const Vector& step, int32_t factor) {
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) vector[i] += scaled(step[i], factor);
}

PK_INLINE int64_t dot(const Vector& a, const Vector& b) {
    int64_t sum = 0;
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) sum += int64_t(a[i]) * b[i];
    return sum;
}

PK_INLINE int32_t along(const Vector& vector, const Vector& direction) {
    return int32_t((dot(vector, direction) + unit / 2) >> 16);
}

PK_INLINE Vector cross(const Vector& direction, const Vector& vector) {
    Vector result;
    PK_UNROLLED for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        result[i] = scaled(vector[k], direction[j]) - scaled(vector[j], direction[k]);
    }
    return result;
}

inline uint32_t longest_axis(const Vector& vector) {
    const uint32_t axis = absolute(vector[1]) > absolute(vector[0]);
    return absolute(vector[2]) > absolute(vector[axis]) ? 2 : axis;
}

// Within 13% of the length.
PK_INLINE int32_t rough_length(const Vector& vector) {
    int32_t sum = 0, longest = 0;
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
        sum += absolute(vector[i]);
        longest = larger(longest, absolute(vector[i]));
    }
    return (sum + 2 * longest) / 3;
}

// By Newton's method. One step is within 1%.
PK_INLINE int32_t length(const Vector& vector, uint32_t steps = 2) {
    const int64_t square = dot(vector, vector);
    int32_t root = rough_length(vector);
    PK_UNROLLED for (uint32_t step = 0; step < steps; step++) root = (root + divide(square, root) + 1) >> 1;
    return root;
}

// About logarithm(length(vector)), without a division.
PK_INLINE Log8 log_length(const Vector& vector) {
    const uint64_t square = uint64_t(dot(vector, vector));
    return (square >> 31 ? logarithm(int32_t(square >> 26)) + (26 << 8) : logarithm(int32_t(square))) / 2;
}

inline Length4 distance(const GridPoint& a, const GridPoint& b) { return length(offset(a, b)); }

PK_INLINE Vector direction(const Vector& vector, uint32_t steps = 2) {
    const int32_t size = length(vector, steps);
    Vector result;
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) result[i] = ratio(vector[i], size);
    return result;
}

constexpr int32_t right_angle = 256;

// To within 4 degrees, by a polynomial in the cosine. `lengths` is the product of theirs.
inline int32_t angle_between(const Vector& a, const Vector& b, int64_t lengths) {
    const int32_t cosine = clamp(divide(dot(a, b), lengths >> 8), -256, 256);
    int32_t power = cosine;
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) power = power * power >> 8;
    return right_angle - (cosine * (165 * 256 + 86 * power) >> 16);
}

// Three directions at right angles, or zeros where the vectors that span them are degenerate.
struct Frame {
    Vector axes[3];  // along `first`, towards `second`, and normal to both

    Frame() = default;
    PK_INLINE Frame(const Vector& first, const Vector& second, uint32_t steps = 2) {
        axes[0] = direction(first, steps);
        axes[2] = direction(cross(axes[0], second), steps);
        axes[1] = cross(axes[2], axes[0]);
    }

    PK_INLINE Vector to_local(const Vector& vector) const {
        Vector result;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) result[i] = along(vector, axes[i]);
        return result;
    }
    Vector to_world(const Vector& local) const {
        Vector result = {};
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) move(result, axes[i], local[i]);
        return result;
    }
};

}  // namespace pk::surface
