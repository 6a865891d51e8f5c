// Whether to use vector instructions. A build for size, or with PK_SIMD=0, takes one number at a time; the bits are the
// same either way.
#pragma once

// But those of the `fast` mesh codec take less code than their plain form, so a build for size keeps them.
#if !defined(PK_SIMD) || PK_SIMD
#define PK_FAST_VECTORS
#endif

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

// All that a flattened function calls is inlined into it, but for what is outlined, so that its state stays in
// registers.
#if PK_SIMD && defined(__GNUC__)
#define PK_FLATTENED __attribute__((flatten, noinline))
#define PK_OUTLINED __attribute__((noinline))
#else
#define PK_FLATTENED
#define PK_OUTLINED
#endif
