// Where a point lies in the terms of a triangle beside it, so that an attribute's map over the one carries on to it.
#pragma once

#include "formats/codec/fast/integers.h"
#include "formats/codec/mesh/surface.h"

namespace pk::fast {

using Factor12 = int32_t;
constexpr uint32_t factor_bits = 12;

// The reverse of `logarithm`, as a factor of at most 64.
constexpr Factor12 power(int32_t exponent) {
    const int32_t whole = exponent >> 15, x = exponent & 0x7fff;
    if (whole < -13 || whole > 5) return whole < 0 ? 0 : 64 << factor_bits;
    const int32_t mantissa = 0x8000 + x - ((x * (0x8000 - x) >> 15) * (9981 + (2563 * x >> 15)) >> 15);
    return ((mantissa << 6 >> (8 - whole)) + 1) >> 1;
}

// tip = near + to_far (far - near) + to_behind (behind - near)
//
//              tip
//             /   \            `unfolded` turns the tip about the edge into the triangle's plane, as UVs that keep
//       near o-----o far       lengths do. Otherwise it is projected there, which is exact for flat faces.
//             \   /
//             behind
struct TriangleMap {
    Factor12 to_far, to_behind;

    // Where the tip does not face `behind` across the edge, it lies straight on from it.
    static TriangleMap parallelogram(bool faces_behind) { return {faces_behind << factor_bits, -(1 << factor_bits)}; }

    static TriangleMap fitted(const GridPoint& near, const GridPoint& far, const GridPoint& behind,
                              const GridPoint& tip, bool unfolded) {
        Point edge = {}, back = {}, out = {};
        uint32_t sizes = 0;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            edge.axis[i] = wrapping_difference(far.axis[i], near.axis[i]);
            back.axis[i] = wrapping_difference(behind.axis[i], near.axis[i]);
            out.axis[i] = wrapping_difference(tip.axis[i], near.axis[i]);
            sizes |= magnitude(edge.axis[i]) | magnitude(back.axis[i]) | magnitude(out.axis[i]);
        }
        if (const uint32_t shift = excess(octave(sizes), 13)) {
            PK_UNROLLED for (uint32_t i = 0; i < 3; i++) edge.axis[i] >>= shift, back.axis[i] >>= shift,
                out.axis[i] >>= shift;
        }
        const int64_t length = dot(edge, edge), back_along = dot(back, edge), out_along = dot(out, edge);
        const int64_t back_height = dot(back, back) * length - back_along * back_along;  // squared, times `length`
        Factor12 to_behind = 0;
        if (back_height > 0) {
            const int64_t height =
                dot(out, unfolded ? out : back) * length - out_along * (unfolded ? out_along : back_along);
            const Factor12 size = height ? power((logarithm(height) - logarithm(back_height)) >> unfolded) : 0;
            to_behind = unfolded || height < 0 ? -size : size;
        }
        const int64_t along = out_along * (1 << factor_bits) - to_behind * back_along;
        const Factor12 size = along ? power(logarithm(along) - logarithm(length) - (factor_bits << 15)) : 0;
        return {along < 0 ? -size : size, to_behind};
    }

    int32_t apply(int32_t near, int32_t far, int32_t behind) const {
        const int64_t sum =
            int64_t{wrapping_difference(far, near)} * to_far + int64_t{wrapping_difference(behind, near)} * to_behind;
        return wrapping_sum(near, int32_t((sum + (1 << (factor_bits - 1))) >> factor_bits));
    }
};

}  // namespace pk::fast
