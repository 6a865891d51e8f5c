// Weighted sums of the faces' normals or tangents around each wedge.
#pragma once

#include <stdint.h>

#include "formats/codec/builtins.h"
#include "formats/codec/real_math.h"
#include "formats/codec/simd.h"

namespace pk::attributes {

// The bits of an axis. With none, it is the sum over the wedge's polygons, each weighted by its angle there.
enum AxisBit : uint32_t {
    by_area = 1,       // each also weighted by its area
    by_triangles = 2,  // over the source's triangles, where two of them make a quad
    without_angle = 4,
    from_neighbour = 8,  // instead, the direction of an earlier wedge
    from_base = 9,       // instead, the direction without the morph target
    reversed = 16,
};

inline float dot(const float* a, const float* b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

inline void add_multiple(float* sum, const float* vector, float factor) {
    sum[0] += vector[0] * factor;
    sum[1] += vector[1] * factor;
    sum[2] += vector[2] * factor;
}

inline void set_multiple(float* result, const float* vector, float factor) {
    result[0] = vector[0] * factor;
    result[1] = vector[1] * factor;
    result[2] = vector[2] * factor;
}

inline void set_cross(float* result, const float* a, const float* b) {
    result[0] = a[1] * b[2] - a[2] * b[1];
    result[1] = a[2] * b[0] - a[0] * b[2];
    result[2] = a[0] * b[1] - a[1] * b[0];
}

// Zero stays zero.
inline void set_unit(float* result, const float* vector) {
    set_multiple(result, vector, inverse_sqrt(dot(vector, vector)));
}

// To within 0.2%, which is enough for a weight, in a third of the time of inverse_sqrt.
inline float rough_inverse_sqrt(float x) {
    const float root = PK_BIT_CAST(float, 0x5f375a86u - (PK_BIT_CAST(uint32_t, x) >> 1));
    return root * (1.5f - 0.5f * x * root * root);
}

// Without a branch, which angles near a right one would defeat.
inline float with_sign_of(float sign, float size) {
    constexpr uint32_t sign_bit = 1u << 31;
    return PK_BIT_CAST(float, (PK_BIT_CAST(uint32_t, sign) & sign_bit) | (PK_BIT_CAST(uint32_t, size) & ~sign_bit));
}

// An angle of up to two right angles, in right angles, from any multiple of its sine and cosine; to within 0.0003.
inline float right_angles(float sine, float cosine) {
    const float rise = with_sign_of(1, sine), run = with_sign_of(1, cosine);
    const float tangent = (rise - run) / (rise + run + 1e-20f);  // of the acute angle less 45 degrees
    const float square = tangent * tangent;
    return 1 - with_sign_of(cosine, 0.5f - tangent * (0.63362f + square * (square * 0.0489f - 0.18252f)));
}

// Lengths are in units of 1024 cells, so that the fourth power of any fits a float.
constexpr float side_unit = 1.0f / 1024;

// The way from a corner to another of its face.
struct Side {
    float vector[3];
    float u, v;
};

struct CornerWeight {
    float angle, scale;  // the second makes the term a unit vector

    // Without a branch, so that several corners can be weighed side by side.
    float for_axis(uint32_t axis) const {
        const auto unless = [&](uint32_t bit, float factor) {
            const uint32_t kept = axis & bit ? 0 : ~0u, one = PK_BIT_CAST(uint32_t, 1.0f);
            return PK_BIT_CAST(float, (PK_BIT_CAST(uint32_t, factor) & kept) | (one & ~kept));
        };
        return unless(without_angle, angle) * unless(by_area, scale);
    }
};

// Sets `term` to the face's normal, as long as twice its area.
// A quad's diagonals span it. In a triangle, `out` is `back`.
//
//         o--------o
//    back |  out / |
//         |    /   |
//  corner o--------o
//           forth
inline CornerWeight weigh_corner(const float* forth, const float* out, const float* back, float* term) {
    const float span[3] = {back[0] - forth[0], back[1] - forth[1], back[2] - forth[2]};
    float turn[3];
    set_cross(term, out, span);
    set_cross(turn, forth, back);
    const float scale = rough_inverse_sqrt(dot(term, term));
    return {right_angles(dot(turn, term) * scale, dot(forth, back)), scale};
}

// A weight is one long chain of operations, so faces wait here until several can be weighed side by side.
class FaceSums {
public:
    void add(float* sum, uint32_t axis, bool as_tangent, const Side& forth, const Side& out, const Side& back) {
        Group& group = groups_[count_ / lane_count];
        const uint32_t lane = count_ % lane_count;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            group.forth[i][lane] = forth.vector[i];
            group.out[i][lane] = out.vector[i];
            group.back[i][lane] = back.vector[i];
        }
        if (as_tangent) {
            const float span_v = back.v - forth.v, uv_area = out.u * span_v - out.v * (back.u - forth.u);
            const float reciprocal = uv_area / (uv_area * uv_area + 1e-24f);
            group.of_out[lane] = span_v * reciprocal;
            group.of_span[lane] = -out.v * reciprocal;
        }
        group.axes[lane] = axis;
        as_tangents_ = as_tangent;
        sums_[count_] = sum;
        if (++count_ == capacity) finish();
    }

    // Until this is called, sums may lack their latest faces.
    PK_OUTLINED void finish() {
        for (uint32_t first = 0; first < count_; first += lane_count) {
            Group& group = groups_[first / lane_count];
            if (as_tangents_) {
                weigh<true>(group);
            } else {
                weigh<false>(group);
            }
        }
        for (uint32_t face = 0; face < count_; face++) {
            PK_UNROLLED for (uint32_t i = 0; i < 3; i++) sums_[face][i] +=
                groups_[face / lane_count].terms[i][face % lane_count];
        }
        count_ = 0;
    }

private:
    static constexpr uint32_t lane_count = PK_SIMD ? 4 : 1, capacity = PK_SIMD ? 32 : 1;

    // Each number of several faces together, which lets a compiler use vector instructions.
    struct Group {
        float forth[3][lane_count], out[3][lane_count], back[3][lane_count];
        float of_out[lane_count], of_span[lane_count];  // a tangent is this sum of them
        uint32_t axes[lane_count];
        float terms[3][lane_count];
    };

    template <bool as_tangents>
    PK_FLATTENED static void weigh(Group& group) {
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            const float forth[3] = {group.forth[0][lane], group.forth[1][lane], group.forth[2][lane]};
            const float out[3] = {group.out[0][lane], group.out[1][lane], group.out[2][lane]};
            const float back[3] = {group.back[0][lane], group.back[1][lane], group.back[2][lane]};
            float term[3];
            CornerWeight weights = weigh_corner(forth, out, back, term);
            if (as_tangents) {
                const float span[3] = {back[0] - forth[0], back[1] - forth[1], back[2] - forth[2]};
                set_multiple(term, out, group.of_out[lane]);
                add_multiple(term, span, group.of_span[lane]);
                weights.scale = rough_inverse_sqrt(dot(term, term));
            }
            const float weight = weights.for_axis(group.axes[lane]);
            group.terms[0][lane] = term[0] * weight;
            group.terms[1][lane] = term[1] * weight;
            group.terms[2][lane] = term[2] * weight;
        }
    }

    Group groups_[capacity / lane_count] = {};
    float* sums_[capacity] = {};
    uint32_t count_ = 0;
    bool as_tangents_ = false;
};

}  // namespace pk::attributes
