// Eight 16-bit integers at once where the processor has vector instructions, else one. The compiler's operators do the
// rest: put each result in `Shorts(...)`, so that one number wraps as a lane does.
#pragma once

#include <stdint.h>

#include "formats/codec/simd.h"

namespace pk::surface {

#if PK_SIMD && defined(__GNUC__) && (defined(__SSE2__) || defined(__ARM_NEON) || defined(__wasm_simd128__))

constexpr uint32_t short_lanes = 8;

using Shorts = int16_t __attribute__((vector_size(16)));
using UnsignedShorts = uint16_t __attribute__((vector_size(16)));
using Totals = uint32_t __attribute__((vector_size(16)));

inline Shorts load_shorts(const int16_t* from) {
    Shorts shorts;
    __builtin_memcpy(&shorts, from, sizeof shorts);
    return shorts;
}
inline void store_shorts(Shorts shorts, int16_t* to) { __builtin_memcpy(to, &shorts, sizeof shorts); }
inline int32_t total_of(Totals totals) { return int32_t(totals[0] + totals[1] + totals[2] + totals[3]); }

#ifdef __SSE2__
inline Shorts high_product(Shorts a, Shorts b) { return __builtin_ia32_pmulhw128(a, b); }
inline Totals products(Shorts a, Shorts b) { return Totals(__builtin_ia32_pmaddwd128(a, b)); }
#else
using WideShorts = int32_t __attribute__((vector_size(32)));

inline Shorts high_product(Shorts a, Shorts b) {
    const WideShorts wide = __builtin_convertvector(a, WideShorts) * __builtin_convertvector(b, WideShorts);
    return __builtin_convertvector(wide >> 16, Shorts);
}
inline Totals products(Shorts a, Shorts b) {
    const WideShorts wide = __builtin_convertvector(a, WideShorts) * __builtin_convertvector(b, WideShorts);
    Totals halves[2];
    __builtin_memcpy(halves, &wide, sizeof halves);
    return halves[0] + halves[1];
}
#endif

#else

constexpr uint32_t short_lanes = 1;

using Shorts = int16_t;
using UnsignedShorts = uint16_t;
using Totals = uint32_t;

inline Shorts load_shorts(const int16_t* from) { return *from; }
inline void store_shorts(Shorts shorts, int16_t* to) { *to = shorts; }
inline int32_t total_of(Totals totals) { return int32_t(totals); }
inline Shorts high_product(Shorts a, Shorts b) { return Shorts(a * b >> 16); }
inline Totals products(Shorts a, Shorts b) { return Totals(a * b); }

#endif

inline Shorts all_shorts(int32_t value) { return Shorts(Shorts{} + int16_t(value)); }
inline Shorts lower(Shorts a, Shorts b) { return a < b ? a : b; }
inline Shorts higher(Shorts a, Shorts b) { return a > b ? a : b; }
inline Shorts within(Shorts shorts, int32_t limit) {
    return lower(higher(shorts, all_shorts(-limit)), all_shorts(limit));
}

// The low 16 bits of (a * b + 2 * half_rounding) >> shift. `half_rounding` is from 0 to 32767.
template <int shift>
Shorts shifted_product(Shorts a, Shorts b, Shorts half_rounding) {
    if constexpr (short_lanes == 1) return Shorts((a * b + 2 * half_rounding) >> shift);
    const UnsignedShorts low = UnsignedShorts(UnsignedShorts(a) * UnsignedShorts(b));
    return Shorts((UnsignedShorts(high_product(a, b)) << (16 - shift)) +
                  (((low >> 1) + UnsignedShorts(half_rounding)) >> (shift - 1)));
}

}  // namespace pk::surface
