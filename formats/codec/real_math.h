// Floating-point functions without libc. They use only + - * /, so they give the same bits on every IEEE 754 platform.
// Floats shape results; they never steer decoding.
#pragma once

#include <stdint.h>

namespace pk {

// 1 / sqrt(x) for x > 0, to within an ulp or two.
inline float inverse_sqrt(float x) {
    // Halving the exponent's bits gives a first guess within 4%, and each Newton step squares the error.
    float root = __builtin_bit_cast(float, 0x5f375a86u - (__builtin_bit_cast(uint32_t, x) >> 1));
    for (int step = 0; step < 3; step++) root += root * (0.5f - 0.5f * x * root * root);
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
inline float power_of_two(int32_t exponent) { return __builtin_bit_cast(float, (uint32_t(exponent) + 127) << 23); }

}  // namespace pk
