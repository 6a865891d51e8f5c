// Floating-point functions without libc. They use only + - * /, so they give the same bits on every IEEE 754 platform.
// Floats shape results; they never steer decoding.
#pragma once

#include <stdint.h>

#include "formats/codec/builtins.h"
#include "formats/codec/simd.h"

// Recipes that became code call these from so many places that one copy is smaller, though the compiler thinks not.
#if defined(__GNUC__) && defined(__OPTIMIZE_SIZE__) && defined(PK_RECIPES_AS_CODE)
#define PK_MUCH_CALLED __attribute__((noinline))
#else
#define PK_MUCH_CALLED
#endif

namespace pk {

// 1 / sqrt(x) for x > 0, to within an ulp or two.
inline float inverse_sqrt(float x) {
    // Halving the exponent's bits gives a first guess within 4%, and each Newton step squares the error.
    float root = PK_BIT_CAST(float, 0x5f375a86u - (PK_BIT_CAST(uint32_t, x) >> 1));
    PK_UNROLLED for (int step = 0; step < 3; step++) root += root * (0.5f - 0.5f * x * root * root);
    return root;
}

// Scales `count` values to unit length; zeros stay zeros.
inline void normalise(float* values, uint32_t count) {
    float square = 0;
    for (uint32_t i = 0; i < count; i++) square += values[i] * values[i];
    if (square == 1) return;
    const float factor = inverse_sqrt(square);
    for (uint32_t i = 0; i < count; i++) values[i] *= factor;
}

// 2^exponent, for exponents from -126 to 127.
inline float power_of_two(int32_t exponent) { return PK_BIT_CAST(float, (uint32_t(exponent) + 127) << 23); }

// Zero for x <= 0.
inline float square_root(float x) { return x > 0 ? x * inverse_sqrt(x) : 0; }

// The largest whole number that is not above x. Floats from 2^23 on are whole already.
PK_MUCH_CALLED inline float round_down(float x) {
    if (!(x > -8388608.0f && x < 8388608.0f)) return x;
    const float whole = float(int32_t(x));
    return whole > x ? whole - 1 : whole;
}

constexpr float pi = 3.14159265f;

// The sine of an angle in whole turns, to within 3e-7. Every quarter turn gives exactly 0, 1 or -1.
inline float sine_of_turns(float turns) {
    float folded = turns - round_down(turns + 0.25f);
    if (folded > 0.25f) folded = 0.5f - folded;
    if (folded * folded == 0.0625f) return 4 * folded;
    const float x = folded * (2 * pi);
    float series = 1;  // Taylor's, by Horner's rule
    PK_FULLY_UNROLLED for (int n = 12; n > 0; n -= 2) series = 1 - series * x * x / float(n * (n + 1));
    return x * series;
}
inline float cosine_of_turns(float turns) { return sine_of_turns(turns + 0.25f); }
inline float sine(float radians) { return sine_of_turns(radians * (0.5f / pi)); }
inline float cosine(float radians) { return cosine_of_turns(radians * (0.5f / pi)); }

// x + x y / 3 + x y^2 / 5 + ...: the arctangent of x for y = -x^2, and the hyperbolic one for y = x^2.
inline float odd_series(float x, float y) {
    float series = 0;
    PK_FULLY_UNROLLED for (int n = 17; n > 0; n -= 2) series = 1 / float(n) + y * series;
    return x * series;
}

// The angle of the point (x, y), from -pi to pi; 0 at the origin.
inline float arctangent(float y, float x) {
    // Halving the angle twice, on the right-hand side, brings its tangent below 0.42.
    float along = x < 0 ? -x : x;
    PK_UNROLLED for (int halving = 0; halving < 2; halving++) along += square_root(along * along + y * y);
    const float tangent = along > 0 ? y / along : 0;
    const float angle = 4 * odd_series(tangent, -tangent * tangent);
    return x < 0 ? (y < 0 ? -pi : pi) - angle : angle;
}

constexpr float log_of_two = 0.693147181f;

// The natural logarithm of x > 0.
inline float logarithm(float x) {
    const uint32_t bits = PK_BIT_CAST(uint32_t, x);
    const float mantissa = PK_BIT_CAST(float, (bits & 0x7fffff) | 0x3f800000);
    const float ratio = (mantissa - 1) / (mantissa + 1);
    return float(int32_t(bits >> 23) - 127) * log_of_two + 2 * odd_series(ratio, ratio * ratio);
}

// e^x; zero below e^-87, and no more than e^87.
inline float exponential(float x) {
    if (!(x > -87)) return 0;
    if (x > 87) x = 87;
    const float doublings = round_down(x / log_of_two);
    const float rest = x - doublings * log_of_two;
    float series = 1;
    PK_FULLY_UNROLLED for (int n = 9; n > 0; n--) series = 1 + series * rest / float(n);
    return series * power_of_two(int32_t(doublings));
}

}  // namespace pk
