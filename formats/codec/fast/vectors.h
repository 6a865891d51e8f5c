// The integer vectors of the `fast` mesh codec, in SSE2, NEON, WebAssembly SIMD and plain C++. All give the same bits,
// and all sums wrap.
//
//     shorts_of(word)             the low four lanes from 16 bits each, lowest first, and zeros
//     word_of(shorts)             the reverse
//     greater(a, b)               -1 in each lane where a > b, else 0
//     count_clear(a, b)           the lanes of a, then of b, before the first that is -1; all after that are -1 too
//     multiply_high(a, b)         the top 16 bits of each product
//     interleave(a, b)            a0 b0 a1 b1 a2 b2 a3 b3
//     multiply_pairs<i>(a, b)     a[2 lane] b[2 i] + a[2 lane + 1] b[2 i + 1]
//     multiply_lane<i>(a, b)      a[2 lane] times the low 16 bits of b[i], as signed; the odd lanes of `a` are zeros
//     narrow(ints)                the low four lanes, each clamped to 16 bits, and zeros
//     all_within(ints, limit)     whether no lane is further from 0
#pragma once

#include <stdint.h>

#include "formats/codec/builtins.h"
#include "formats/codec/simd.h"

#ifdef PK_FAST_VECTORS
#if defined(__SSE2__) || defined(_M_X64)
#define PK_SSE2_INTEGERS
#include <emmintrin.h>
#elif defined(__aarch64__) || defined(_M_ARM64)
#define PK_NEON_INTEGERS
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#define PK_WASM_INTEGERS
#include <wasm_simd128.h>
#endif
#endif

namespace pk::fast {

#if defined(PK_SSE2_INTEGERS)

struct Shorts {
    __m128i lanes;
};
struct Ints {
    __m128i lanes;
};

inline Shorts load(const int16_t* from) { return {_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))}; }
inline void store(Shorts a, int16_t* to) { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), a.lanes); }
inline Shorts all_shorts(int16_t value) { return {_mm_set1_epi16(value)}; }
inline Shorts shorts_of(const uint64_t& word) { return {_mm_loadl_epi64(reinterpret_cast<const __m128i*>(&word))}; }
inline uint64_t word_of(Shorts a) {
    uint64_t word = 0;
    _mm_storel_epi64(reinterpret_cast<__m128i*>(&word), a.lanes);
    return word;
}
inline Shorts operator+(Shorts a, Shorts b) { return {_mm_add_epi16(a.lanes, b.lanes)}; }
inline Shorts operator-(Shorts a, Shorts b) { return {_mm_sub_epi16(a.lanes, b.lanes)}; }
inline Shorts operator&(Shorts a, Shorts b) { return {_mm_and_si128(a.lanes, b.lanes)}; }
inline Shorts greater(Shorts a, Shorts b) { return {_mm_cmpgt_epi16(a.lanes, b.lanes)}; }
inline uint32_t count_clear(Shorts a, Shorts b) {
    return uint32_t(PK_TRAILING_ZEROS(uint32_t(_mm_movemask_epi8(_mm_packs_epi16(a.lanes, b.lanes))) | 1u << 16));
}
inline Shorts multiply_high(Shorts a, Shorts b) { return {_mm_mulhi_epi16(a.lanes, b.lanes)}; }
inline Shorts interleave(Shorts a, Shorts b) { return {_mm_unpacklo_epi16(a.lanes, b.lanes)}; }
template <int i>
Ints multiply_pairs(Shorts a, Shorts b) {
    return {_mm_madd_epi16(a.lanes, _mm_shuffle_epi32(b.lanes, i * 0x55))};
}
template <int i>
Ints multiply_lane(Shorts a, Ints b) {
    return multiply_pairs<i>(a, {b.lanes});
}

inline Ints load(const int32_t* from) { return {_mm_loadu_si128(reinterpret_cast<const __m128i*>(from))}; }
inline void store(Ints a, int32_t* to) { _mm_storeu_si128(reinterpret_cast<__m128i*>(to), a.lanes); }
inline Ints all_ints(int32_t value) { return {_mm_set1_epi32(value)}; }
inline Ints operator+(Ints a, Ints b) { return {_mm_add_epi32(a.lanes, b.lanes)}; }
inline Ints operator-(Ints a, Ints b) { return {_mm_sub_epi32(a.lanes, b.lanes)}; }
inline Ints operator>>(Ints a, uint32_t bits) { return {_mm_srai_epi32(a.lanes, int(bits))}; }
inline Ints operator<<(Ints a, uint32_t bits) { return {_mm_slli_epi32(a.lanes, int(bits))}; }
inline Shorts narrow(Ints a) { return {_mm_packs_epi32(a.lanes, _mm_setzero_si128())}; }
inline bool all_within(Ints a, int32_t limit) {
    return !_mm_movemask_epi8(_mm_or_si128(_mm_cmpgt_epi32(a.lanes, _mm_set1_epi32(limit)),
                                           _mm_cmpgt_epi32(_mm_set1_epi32(-limit), a.lanes)));
}

#elif defined(PK_NEON_INTEGERS)

struct Shorts {
    int16x8_t lanes;
};
struct Ints {
    int32x4_t lanes;
};

inline Shorts load(const int16_t* from) { return {vld1q_s16(from)}; }
inline void store(Shorts a, int16_t* to) { vst1q_s16(to, a.lanes); }
inline Shorts all_shorts(int16_t value) { return {vdupq_n_s16(value)}; }
inline Shorts shorts_of(uint64_t word) { return {vcombine_s16(vcreate_s16(word), vdup_n_s16(0))}; }
inline uint64_t word_of(Shorts a) { return vgetq_lane_u64(vreinterpretq_u64_s16(a.lanes), 0); }
inline Shorts operator+(Shorts a, Shorts b) { return {vaddq_s16(a.lanes, b.lanes)}; }
inline Shorts operator-(Shorts a, Shorts b) { return {vsubq_s16(a.lanes, b.lanes)}; }
inline Shorts operator&(Shorts a, Shorts b) { return {vandq_s16(a.lanes, b.lanes)}; }
inline Shorts greater(Shorts a, Shorts b) { return {vreinterpretq_s16_u16(vcgtq_s16(a.lanes, b.lanes))}; }
inline uint32_t count_clear(Shorts a, Shorts b) { return uint32_t(16 + vaddvq_s16(vaddq_s16(a.lanes, b.lanes))); }
inline Shorts multiply_high(Shorts a, Shorts b) {
    const int32x4_t low = vmull_s16(vget_low_s16(a.lanes), vget_low_s16(b.lanes));
    return {vuzp2q_s16(vreinterpretq_s16_s32(low), vreinterpretq_s16_s32(vmull_high_s16(a.lanes, b.lanes)))};
}
inline Shorts interleave(Shorts a, Shorts b) { return {vzip1q_s16(a.lanes, b.lanes)}; }
template <int i>
Ints multiply_pairs(Shorts a, Shorts b) {
    const int16x8_t pair = vreinterpretq_s16_s32(vdupq_laneq_s32(vreinterpretq_s32_s16(b.lanes), i));
    return {vpaddq_s32(vmull_s16(vget_low_s16(a.lanes), vget_low_s16(pair)), vmull_high_s16(a.lanes, pair))};
}
template <int i>
Ints multiply_lane(Shorts a, Ints b) {
    return multiply_pairs<i>(a, {vreinterpretq_s16_s32(b.lanes)});
}

inline Ints load(const int32_t* from) { return {vld1q_s32(from)}; }
inline void store(Ints a, int32_t* to) { vst1q_s32(to, a.lanes); }
inline Ints all_ints(int32_t value) { return {vdupq_n_s32(value)}; }
inline Ints operator+(Ints a, Ints b) { return {vaddq_s32(a.lanes, b.lanes)}; }
inline Ints operator-(Ints a, Ints b) { return {vsubq_s32(a.lanes, b.lanes)}; }
inline Ints operator>>(Ints a, uint32_t bits) { return {vshlq_s32(a.lanes, vdupq_n_s32(-int32_t(bits)))}; }
inline Ints operator<<(Ints a, uint32_t bits) { return {vshlq_s32(a.lanes, vdupq_n_s32(int32_t(bits)))}; }
inline Shorts narrow(Ints a) { return {vcombine_s16(vqmovn_s32(a.lanes), vdup_n_s16(0))}; }
inline bool all_within(Ints a, int32_t limit) { return vmaxvq_s32(vqabsq_s32(a.lanes)) <= limit; }

#elif defined(PK_WASM_INTEGERS)

struct Shorts {
    v128_t lanes;
};
struct Ints {
    v128_t lanes;
};

inline Shorts load(const int16_t* from) { return {wasm_v128_load(from)}; }
inline void store(Shorts a, int16_t* to) { wasm_v128_store(to, a.lanes); }
inline Shorts all_shorts(int16_t value) { return {wasm_i16x8_splat(value)}; }
inline Shorts shorts_of(uint64_t word) { return {wasm_u64x2_make(word, 0)}; }
inline uint64_t word_of(Shorts a) { return wasm_u64x2_extract_lane(a.lanes, 0); }
inline Shorts operator+(Shorts a, Shorts b) { return {wasm_i16x8_add(a.lanes, b.lanes)}; }
inline Shorts operator-(Shorts a, Shorts b) { return {wasm_i16x8_sub(a.lanes, b.lanes)}; }
inline Shorts operator&(Shorts a, Shorts b) { return {wasm_v128_and(a.lanes, b.lanes)}; }
inline Shorts greater(Shorts a, Shorts b) { return {wasm_i16x8_gt(a.lanes, b.lanes)}; }
inline uint32_t count_clear(Shorts a, Shorts b) {
    return uint32_t(PK_TRAILING_ZEROS(wasm_i8x16_bitmask(wasm_i8x16_narrow_i16x8(a.lanes, b.lanes)) | 1u << 16));
}
inline Shorts multiply_high(Shorts a, Shorts b) {
    const v128_t low = wasm_i32x4_extmul_low_i16x8(a.lanes, b.lanes);
    return {wasm_i16x8_shuffle(low, wasm_i32x4_extmul_high_i16x8(a.lanes, b.lanes), 1, 3, 5, 7, 9, 11, 13, 15)};
}
inline Shorts interleave(Shorts a, Shorts b) {
    return {wasm_i16x8_shuffle(a.lanes, b.lanes, 0, 8, 1, 9, 2, 10, 3, 11)};
}
template <int i>
Ints multiply_pairs(Shorts a, Shorts b) {
    return {wasm_i32x4_dot_i16x8(a.lanes, wasm_i32x4_shuffle(b.lanes, b.lanes, i, i, i, i))};
}
template <int i>
Ints multiply_lane(Shorts a, Ints b) {
    return multiply_pairs<i>(a, {b.lanes});
}

inline Ints load(const int32_t* from) { return {wasm_v128_load(from)}; }
inline void store(Ints a, int32_t* to) { wasm_v128_store(to, a.lanes); }
inline Ints all_ints(int32_t value) { return {wasm_i32x4_splat(value)}; }
inline Ints operator+(Ints a, Ints b) { return {wasm_i32x4_add(a.lanes, b.lanes)}; }
inline Ints operator-(Ints a, Ints b) { return {wasm_i32x4_sub(a.lanes, b.lanes)}; }
inline Ints operator>>(Ints a, uint32_t bits) { return {wasm_i32x4_shr(a.lanes, bits)}; }
inline Ints operator<<(Ints a, uint32_t bits) { return {wasm_i32x4_shl(a.lanes, bits)}; }
inline Shorts narrow(Ints a) { return {wasm_i16x8_narrow_i32x4(a.lanes, wasm_i32x4_splat(0))}; }
inline bool all_within(Ints a, int32_t limit) {
    return !wasm_v128_any_true(wasm_u32x4_gt(wasm_i32x4_abs(a.lanes), wasm_i32x4_splat(limit)));
}

#else

template <class Lane, int count>
struct PlainVector {
    Lane lanes[count];

    template <class LaneAt>
    static PlainVector from(LaneAt lane_at) {
        PlainVector result;
        for (int i = 0; i < count; i++) result.lanes[i] = Lane(lane_at(i));
        return result;
    }
    Lane operator[](int i) const { return lanes[i]; }
    PlainVector operator+(PlainVector b) const {
        return from([&](int i) { return uint32_t(lanes[i]) + uint32_t(b[i]); });
    }
    PlainVector operator-(PlainVector b) const {
        return from([&](int i) { return uint32_t(lanes[i]) - uint32_t(b[i]); });
    }
    PlainVector operator&(PlainVector b) const {
        return from([&](int i) { return lanes[i] & b[i]; });
    }
    PlainVector operator>>(uint32_t bits) const {
        return from([&](int i) { return lanes[i] >> bits; });
    }
    PlainVector operator<<(uint32_t bits) const {
        return from([&](int i) { return uint32_t(lanes[i]) << bits; });
    }
};
using Shorts = PlainVector<int16_t, 8>;
using Ints = PlainVector<int32_t, 4>;

template <class Lane, int count>
void store(PlainVector<Lane, count> a, Lane* to) {
    for (int i = 0; i < count; i++) to[i] = a[i];
}
inline Shorts load(const int16_t* from) {
    return Shorts::from([&](int i) { return from[i]; });
}
inline Shorts all_shorts(int16_t value) { return {value, value, value, value, value, value, value, value}; }
inline Shorts shorts_of(uint64_t word) {
    return {int16_t(word), int16_t(word >> 16), int16_t(word >> 32), int16_t(word >> 48)};
}
inline uint64_t word_of(Shorts a) {
    uint64_t word = 0;
    for (int i = 4; i--;) word = word << 16 | uint16_t(a[i]);
    return word;
}
inline Shorts greater(Shorts a, Shorts b) {
    return Shorts::from([&](int i) { return a[i] > b[i] ? -1 : 0; });
}
inline uint32_t count_clear(Shorts a, Shorts b) {
    int count = 16;
    for (int i = 0; i < 8; i++) count += a[i] + b[i];
    return uint32_t(count);
}
inline Shorts multiply_high(Shorts a, Shorts b) {
    return Shorts::from([&](int i) { return a[i] * b[i] >> 16; });
}
inline Shorts interleave(Shorts a, Shorts b) { return {a[0], b[0], a[1], b[1], a[2], b[2], a[3], b[3]}; }
template <int pair>
Ints multiply_pairs(Shorts a, Shorts b) {
    return Ints::from(
        [&](int i) { return uint32_t(a[2 * i] * b[2 * pair]) + uint32_t(a[2 * i + 1] * b[2 * pair + 1]); });
}
template <int lane>
Ints multiply_lane(Shorts a, Ints b) {
    return Ints::from([&](int i) { return a[2 * i] * int16_t(b[lane]); });
}

inline Ints load(const int32_t* from) { return {from[0], from[1], from[2], from[3]}; }
inline Ints all_ints(int32_t value) { return {value, value, value, value}; }
inline Shorts narrow(Ints a) {
    return Shorts::from([&](int i) { return i > 3 ? 0 : a[i] < -32768 ? -32768 : a[i] > 32767 ? 32767 : a[i]; });
}
inline bool all_within(Ints a, int32_t limit) {
    for (const int32_t value : a.lanes) {
        if (value < -limit || value > limit) return false;
    }
    return true;
}

#endif

}  // namespace pk::fast
