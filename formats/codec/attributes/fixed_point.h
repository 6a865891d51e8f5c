// The integer arithmetic of the `min` profile's predictors. It saturates, so that no input can overflow it.
#pragma once

#include "formats/codec/attributes/rows.h"
#include "formats/codec/mixer.h"

namespace pk::attributes {

// A difference between two values or coordinates, in 16ths.
using Offset4 = int32_t;
using Ratio16 = int32_t;

constexpr Offset4 offset_limit = 1 << 24;

inline Offset4 offset_between(int32_t from, int32_t to) {
    return clamp(wrapping_difference(to, from), -offset_limit / 16, offset_limit / 16) * 16;
}

inline Whole3 offset_between(const Corners& corners, uint32_t from, uint32_t to) {
    const int32_t *const a = corners.point(from).axis, *const b = corners.point(to).axis;
    return {offset_between(a[0], b[0]), offset_between(a[1], b[1]), offset_between(a[2], b[2])};
}

inline int32_t saturate(int64_t value, int32_t limit) {
    return value < -limit ? -limit : value > limit ? limit : int32_t(value);
}

// To about 15 bits; `denominator` is not negative.
inline Ratio16 ratio(int64_t numerator, int64_t denominator) {
    for (; denominator >= 1 << 19; denominator >>= 4) numerator >>= 4;
    for (; denominator >= 1 << 15; denominator >>= 1) numerator >>= 1;
    if (denominator == 0) return 0;
    const int32_t divisor = int32_t(denominator), dividend = saturate(numerator, divisor << 10);
    return dividend / divisor * 65536 + dividend % divisor * 65536 / divisor;
}

inline Offset4 times(Ratio16 factor, Offset4 offset) {
    return saturate((int64_t(factor) * offset + (1 << 15)) >> 16, offset_limit);
}

inline int32_t length_of(const Whole3& offset) {
    const int64_t square = dot(offset, offset);
    int32_t root = 0;
    for (int32_t bit = 1 << 26; bit; bit >>= 1) {
        if (int64_t(root + bit) * (root + bit) <= square) root += bit;
    }
    return root;
}

// About 4 log2(1 + |value|).
inline uint32_t quarter_octaves(int32_t value) {
    uint32_t size = (value < 0 ? 0 - uint32_t(value) : uint32_t(value)) + 1, octaves = 0;
    if (size < 4) return size * 3 - 3;
    for (; size >= 8; size >>= 1) octaves++;
    return octaves * 4 + size + 4;
}

// A point as it lies beside an edge.
//
//               o point
//               | height
//        o------+------->o
//        <------> share of the edge
struct Foot {
    Ratio16 share;
    Whole3 rise;  // from the edge to the point
    int32_t height;

    Foot(const Whole3& edge, const Whole3& point)
        : share(ratio(dot(edge, point), dot(edge, edge))),
          rise(point - Whole3{times(share, edge.x), times(share, edge.y), times(share, edge.z)}),
          height(length_of(rise)) {}
};

}  // namespace pk::attributes
