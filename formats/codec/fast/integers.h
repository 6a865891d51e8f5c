// Small integer functions. None overflows, whatever a damaged file feeds it.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/coder.h"
#include "formats/codec/simd.h"

namespace pk::fast {

constexpr uint32_t at_most(uint32_t value, uint32_t limit) { return value < limit ? value : limit; }
constexpr uint32_t excess(uint32_t value, uint32_t limit) { return value > limit ? value - limit : 0; }
constexpr uint32_t magnitude(int32_t value) { return value < 0 ? 0 - uint32_t(value) : uint32_t(value); }

// `sign` is 0 to keep the value, and -1 to negate it.
constexpr int32_t with_sign(int32_t value, int32_t sign) { return wrapping_difference(value ^ sign, sign); }

// The place of the highest bit, and 0 for 0.
constexpr uint32_t octave(uint32_t value) { return 31 ^ uint32_t(PK_LEADING_ZEROS(value | 1)); }

// Twice that, plus the bit below it. The value is at least 2.
constexpr uint32_t half_octave(uint32_t value) { return 2 * octave(value) + (value >> (octave(value) - 1) & 1); }

// Of a value's size, to base 2 and in 2^-15, within 0.0002.
constexpr int32_t logarithm(int64_t value) {
    const uint64_t size = uint64_t(value < 0 ? -value : value);
    const uint32_t top = size >> 32 ? 32 + octave(uint32_t(size >> 32)) : octave(uint32_t(size));
    const int32_t x = int32_t(size << (63 - top) >> 48 & 0x7fff);
    const int32_t bulge = 14362 + ((-7757 + (2628 * x >> 15)) * x >> 15);
    return int32_t(top << 15) + x + ((x * (0x8000 - x) >> 15) * bulge >> 15);
}

// Its coordinates are those of a GridPoint and a zero, so that it loads as one vector.
struct Point {
    int32_t axis[4];
};

constexpr uint32_t sum_of_sizes(const Point& way) {
    return magnitude(way.axis[0]) + magnitude(way.axis[1]) + magnitude(way.axis[2]);
}

constexpr int32_t dot(const Point& a, const Point& b) {
    uint32_t sum = 0;
    PK_UNROLLED for (uint32_t i = 0; i < 3; i++) sum += uint32_t(a.axis[i]) * uint32_t(b.axis[i]);
    return int32_t(sum);
}

constexpr Point cross(const Point& u, const Point& v) {
    const auto minor = [&](uint32_t i, uint32_t j) {
        return wrapping_difference(wrapping_product(u.axis[i], v.axis[j]), wrapping_product(u.axis[j], v.axis[i]));
    };
    return {{minor(1, 2), minor(2, 0), minor(0, 1), 0}};
}

// A point's coordinates on the two axes that lie nearest to a plane are coded first, and they tell where it crosses the
// third.
struct Plane {
    uint32_t first_axis;  // the others follow, wrapping round
    int32_t normal[3];    // in that order

    explicit Plane(const Point& way) {
        const int32_t twice[5] = {way.axis[0], way.axis[1], way.axis[2], way.axis[0], way.axis[1]};
        const auto rank = [&](uint32_t axis) { return magnitude(way.axis[axis]) << 2 | (axis + 1) % 3; };
        const uint32_t of_two = rank(0) > rank(1) ? rank(0) : rank(1);
        first_axis = (of_two > rank(2) ? of_two : rank(2)) & 3;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) normal[i] = (twice + i)[first_axis];
    }

    uint32_t axis(uint32_t i) const { return first_axis + i - (first_axis + i >= 3 ? 3 : 0); }

    // Along the third axis, to the nearest, for these steps along the first two.
    int32_t rise(int32_t first, int32_t second) const {
        const int32_t sum = wrapping_sum(wrapping_product(normal[0], first), wrapping_product(normal[1], second));
        const int32_t halves = wrapping_product(sum, -2) / (uint32_t(normal[2]) + 1 < 3 ? 2 : normal[2]);
        return (halves + (halves > 0)) >> 1;
    }
};

}  // namespace pk::fast
