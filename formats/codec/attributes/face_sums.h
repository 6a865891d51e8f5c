// Weighted sums of the faces' normals or tangents around each wedge.
#pragma once

#include <stdint.h>

#include "formats/codec/real_math.h"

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
    const float root = __builtin_bit_cast(float, 0x5f375a86u - (__builtin_bit_cast(uint32_t, x) >> 1));
    return root * (1.5f - 0.5f * x * root * root);
}

// Without a branch, which angles near a right one would defeat.
inline float with_sign_of(float sign, float size) {
    constexpr uint32_t sign_bit = 1u << 31;
    return __builtin_bit_cast(
        float, (__builtin_bit_cast(uint32_t, sign) & sign_bit) | (__builtin_bit_cast(uint32_t, size) & ~sign_bit));
}

// An angle of up to two right angles, in right angles, from any multiple of its sine and cosine; to within 0.0003.
inline float right_angles(float sine, float cosine) {
    const float rise = with_sign_of(1, sine), run = with_sign_of(1, cosine);
    const float tangent = (rise - run) / (rise + run + 1e-20f);  // of the acute angle less 45 degrees
    const float square = tangent * tangent;
    return 1 - with_sign_of(cosine, 0.5f - tangent * (0.63362f + square * (square * 0.0489f - 0.18252f)));
}

// The way from a corner to another of its face.
struct Side {
    float vector[3];  // in units of 1024 cells, so that the fourth power of any length fits a float
    float u, v;
};

// A weight is one long chain of operations, so faces wait here until many can be weighed side by side.
class FaceSums {
public:
    // A quad's diagonals span it. In a triangle, `out` is `back`.
    //
    //         o--------o
    //    back |  out / |
    //         |    /   |
    //  corner o--------o
    //           forth
    void add(float* sum, uint32_t axis, bool as_tangent, const Side& forth, const Side& out, const Side& back) {
        float span[3], term[3], turn[3];
        set_multiple(span, back.vector, 1);
        add_multiple(span, forth.vector, -1);
        set_cross(term, out.vector, span);
        set_cross(turn, forth.vector, back.vector);
        sines_[count_] = dot(turn, term);
        cosines_[count_] = dot(forth.vector, back.vector);
        squares_[count_] = area_squares_[count_] = dot(term, term);
        if (as_tangent) {
            const float span_v = back.v - forth.v, uv_area = out.u * span_v - out.v * (back.u - forth.u);
            const float reciprocal = uv_area / (uv_area * uv_area + 1e-24f);
            set_multiple(term, out.vector, span_v * reciprocal);
            add_multiple(term, span, -out.v * reciprocal);
            squares_[count_] = dot(term, term);
        }
        waiting_[count_] = {sum, axis, {term[0], term[1], term[2]}};
        if (++count_ == capacity) finish();
    }

    // Until this is called, sums may lack their latest faces.
    void finish() {
        float angles[capacity], scales[capacity];
        for (uint32_t i = 0; i < capacity; i++) {
            angles[i] = right_angles(sines_[i] * rough_inverse_sqrt(area_squares_[i]), cosines_[i]);
            scales[i] = rough_inverse_sqrt(squares_[i]);
        }
        for (uint32_t i = 0; i < count_; i++) {
            const Face& face = waiting_[i];
            const float angle = face.axis & without_angle ? 1 : angles[i];
            add_multiple(face.sum, face.term, face.axis & by_area ? angle : angle * scales[i]);
        }
        count_ = 0;
    }

private:
    static constexpr uint32_t capacity = 32;

    struct Face {
        float* sum;
        uint32_t axis;
        float term[3];
    };

    Face waiting_[capacity] = {};
    float sines_[capacity] = {}, cosines_[capacity] = {}, area_squares_[capacity] = {}, squares_[capacity] = {};
    uint32_t count_ = 0;
};

}  // namespace pk::attributes
