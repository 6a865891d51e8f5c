// The geometry that the `min` profile predicts attributes from.
#pragma once

#include "formats/codec/attributes/wedges.h"
#include "formats/codec/surface/fixed.h"

namespace pk::attributes {

using surface::absolute, surface::divide, surface::ratio, surface::scaled;
using surface::feature_unit, surface::Length4, surface::Log8, surface::unit, surface::Vector;

PK_INLINE Vector side_between(const Corners& corners, uint32_t from, uint32_t to) {
    return surface::offset(corners.point(from), corners.point(to));
}

// A logarithm of the distance between two corners.
template <bool is_first_model>
uint32_t size_between(const Corners& corners, uint32_t from, uint32_t to) {
    const Vector side = side_between(corners, from, to);
    return uint32_t(is_first_model ? surface::logarithm(length(side)) : log_length(side));
}

// The cross product, with its longest component cut down to 14 bits.
PK_INLINE Vector short_cross(const Vector& a, const Vector& b) {
    int64_t parts[3];
    uint64_t sizes = 0;
    PK_UNROLLED for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        parts[i] = int64_t(a[j]) * b[k] - int64_t(a[k]) * b[j];
        sizes |= uint64_t(parts[i] ^ parts[i] >> 63);
    }
    const uint32_t shift =
        sizes >> 40 ? surface::top_bit(uint32_t(sizes >> 40)) + 27 : surface::top_bit(uint32_t(sizes >> 13));
    return {int32_t(parts[0] >> shift), int32_t(parts[1] >> shift), int32_t(parts[2] >> shift)};
}

// 0 where the surface is flat at an edge, and up to 128 where it folds back on itself.
inline uint32_t fold_at(const Corners& corners, uint32_t corner) {
    const uint32_t twin = corners[corner].twin;
    const Vector edge = side_between(corners, corner, twin);
    const Vector ours = short_cross(edge, side_between(corners, corner, corners[corner].previous));
    const Vector theirs = short_cross(side_between(corners, twin, corners[twin].previous), edge);
    Vector turn;
    PK_UNROLLED for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
        turn[i] = (ours[j] * theirs[k] - ours[k] * theirs[j]) >> 6;
    }
    const int32_t sine = surface::exponential(log_length(turn)), cosine = int32_t(dot(ours, theirs) >> 6);
    const int32_t quarter = sine * 64 / (sine + absolute(cosine));
    return uint32_t(cosine < 0 ? 128 - quarter : quarter);
}

}  // namespace pk::attributes
