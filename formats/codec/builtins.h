// What the compiler has built in, and standard C++ in its place where it has not. These are macros, so that they cost
// no call at any level of optimisation, and no header of the standard library.
#pragma once

#include <stdint.h>

#if defined(__GNUC__) || defined(_MSC_VER)
#define PK_BIT_CAST(Type, value) __builtin_bit_cast(Type, value)
#define PK_RESTRICT __restrict
#else
#include <bit>
#define PK_BIT_CAST(Type, value) std::bit_cast<Type>(value)
#define PK_RESTRICT
#endif

// Of 32 bits that are not all 0.
#ifdef __GNUC__
#define PK_LEADING_ZEROS __builtin_clz
#define PK_TRAILING_ZEROS __builtin_ctz
#else
#define PK_LEADING_ZEROS pk::leading_zeros
#define PK_TRAILING_ZEROS pk::trailing_zeros

namespace pk {

constexpr uint32_t leading_zeros(uint32_t bits) {
    uint32_t top = 0;
    for (uint32_t half = 16; half; half /= 2) top += bits >> top >> half ? half : 0;
    return 31 - top;
}

constexpr uint32_t trailing_zeros(uint32_t bits) { return 31 - leading_zeros(bits & (0 - bits)); }

}  // namespace pk
#endif
