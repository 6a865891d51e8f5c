// Four floats at once where the processor has vector instructions, else one. Every kind gives the same bits.
#pragma once

#include <stdint.h>

#include "formats/codec/simd.h"

#if PK_SIMD && (defined(__SSE2__) || defined(_M_X64))
#define PK_SSE2
#include <emmintrin.h>
#elif PK_SIMD && (defined(__aarch64__) || defined(_M_ARM64))
#define PK_NEON
#include <arm_neon.h>
#else
#define PK_ONE_LANE
#endif

namespace pk::clips {

#if defined(PK_SSE2)

constexpr uint32_t lane_count = 4;

struct Lanes {
    __m128 values;

    Lanes() = default;
    Lanes(__m128 each) : values(each) {}
    Lanes(float all) : values(_mm_set1_ps(all)) {}
};
inline Lanes operator+(Lanes a, Lanes b) { return _mm_add_ps(a.values, b.values); }
inline Lanes operator-(Lanes a, Lanes b) { return _mm_sub_ps(a.values, b.values); }
inline Lanes operator*(Lanes a, Lanes b) { return _mm_mul_ps(a.values, b.values); }
inline Lanes operator/(Lanes a, Lanes b) { return _mm_div_ps(a.values, b.values); }
inline Lanes load_lanes(const float* from) { return _mm_loadu_ps(from); }
inline void store_lanes(Lanes lanes, float* to) { _mm_storeu_ps(to, lanes.values); }
inline bool any_above(Lanes lanes, float limit) {
    return _mm_movemask_ps(_mm_cmpgt_ps(lanes.values, _mm_set1_ps(limit)));
}
inline Lanes negate_where_negative(Lanes lanes, Lanes test) {
    return _mm_xor_ps(lanes.values, _mm_and_ps(_mm_cmplt_ps(test.values, _mm_setzero_ps()), _mm_set1_ps(-0.0f)));
}
inline void transpose(Lanes (&rows)[4]) {
    _MM_TRANSPOSE4_PS(rows[0].values, rows[1].values, rows[2].values, rows[3].values);
}

#elif defined(PK_NEON)

constexpr uint32_t lane_count = 4;

struct Lanes {
    float32x4_t values;

    Lanes() = default;
    Lanes(float32x4_t each) : values(each) {}
    Lanes(float all) : values(vdupq_n_f32(all)) {}
};
inline Lanes operator+(Lanes a, Lanes b) { return vaddq_f32(a.values, b.values); }
inline Lanes operator-(Lanes a, Lanes b) { return vsubq_f32(a.values, b.values); }
inline Lanes operator*(Lanes a, Lanes b) { return vmulq_f32(a.values, b.values); }
inline Lanes operator/(Lanes a, Lanes b) { return vdivq_f32(a.values, b.values); }
inline Lanes load_lanes(const float* from) { return vld1q_f32(from); }
inline void store_lanes(Lanes lanes, float* to) { vst1q_f32(to, lanes.values); }
inline bool any_above(Lanes lanes, float limit) { return vmaxvq_f32(lanes.values) > limit; }
inline Lanes negate_where_negative(Lanes lanes, Lanes test) {
    return vbslq_f32(vcltzq_f32(test.values), vnegq_f32(lanes.values), lanes.values);
}
inline void transpose(Lanes (&rows)[4]) {
    const float32x4x2_t even = vzipq_f32(rows[0].values, rows[2].values),
                        odd = vzipq_f32(rows[1].values, rows[3].values);
    const float32x4x2_t low = vzipq_f32(even.val[0], odd.val[0]), high = vzipq_f32(even.val[1], odd.val[1]);
    rows[0] = low.val[0], rows[1] = low.val[1], rows[2] = high.val[0], rows[3] = high.val[1];
}

#else

constexpr uint32_t lane_count = 1;

using Lanes = float;
inline Lanes load_lanes(const float* from) { return *from; }
inline void store_lanes(Lanes lanes, float* to) { *to = lanes; }
inline bool any_above(Lanes lanes, float limit) { return lanes > limit; }
inline Lanes negate_where_negative(Lanes lanes, Lanes test) { return test < 0 ? -lanes : lanes; }

#endif

#ifndef PK_ONE_LANE

// Between a quaternion for each lane, and its four components as lanes.
inline void load_quaternions(const float* const (&from)[lane_count], Lanes (&components)[4]) {
    PK_UNROLLED for (uint32_t i = 0; i < 4; i++) components[i] = load_lanes(from[i]);
    transpose(components);
}
inline void store_quaternions(Lanes (&components)[4], float* const (&to)[lane_count]) {
    transpose(components);
    PK_UNROLLED for (uint32_t i = 0; i < 4; i++) store_lanes(components[i], to[i]);
}

#endif

}  // namespace pk::clips
