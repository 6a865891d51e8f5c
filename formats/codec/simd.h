// Whether to use vector instructions. A build for size, or with PK_SIMD=0, takes one number at a time; the bits are the
// same either way.
#pragma once

#ifndef PK_SIMD
#ifdef __OPTIMIZE_SIZE__
#define PK_SIMD 0
#else
#define PK_SIMD 1
#endif
#endif

// Vectors stay in registers only if the short loops over them are unrolled, and the small functions inlined.
#if PK_SIMD && defined(__GNUC__)
#define PK_UNROLLED _Pragma("GCC unroll 4")
#define PK_FULLY_UNROLLED _Pragma("GCC unroll 16")
#define PK_INLINE __attribute__((always_inline)) inline
#else
#define PK_UNROLLED
#define PK_FULLY_UNROLLED
#define PK_INLINE inline
#endif
