// A rigid motion of grid points, perhaps with a mirror and a shrink, in integers.
#pragma once

#include "formats/codec/mesh/fields.h"
#include "formats/codec/mesh/surface.h"

namespace pk {

using Fixed30 = int32_t;  // 2^30 stands for 1

// Sums are taken modulo 2^32, so that no input can overflow them.
constexpr uint32_t multiply_fixed30(Fixed30 factor, uint32_t value) {
    return uint32_t(uint64_t(int64_t(factor) * int32_t(value) + (1 << 29)) >> 30);
}

// In order: the axes are swapped and negated, which is all the rotation that most copies need; the point is turned by
// a quaternion; shrunk towards zero; and shifted.
struct GridTransform {
    static constexpr uint32_t order_count = 6;
    static constexpr uint32_t most_bits = 30;

    uint32_t order;      // of the axes; see source_axis
    uint32_t negated;    // a bit for each axis of the result
    uint32_t turn_bits;  // the fractional bits of `turn` and `shrink`; 0 if there is neither
    int32_t turn[3];     // x, y and z of a unit quaternion whose w is positive
    int32_t shrink;      // 1 less the scale
    uint32_t shift_bits;
    int32_t shift[3];  // in steps of 2^shift_bits

    // xyz, yzx, zxy, then their mirror images zyx, xzy, yxz.
    uint32_t source_axis(uint32_t axis) const { return (order + (order < 3 ? axis : 2 - axis)) % 3; }
    bool mirrors() const { return ((order >= 3) ^ negated ^ negated >> 1 ^ negated >> 2) & 1; }
    Fixed30 fixed(int32_t value) const { return Fixed30(uint32_t(value) << (most_bits - turn_bits)); }
};

// The quaternion's w: the largest whose square, with those of x, y and z, does not pass 1.
inline Fixed30 turn_cosine(const Fixed30* turn) {
    uint64_t squares = 0;
    for (uint32_t axis = 0; axis < 3; axis++) squares += uint64_t(int64_t(turn[axis]) * turn[axis]);
    uint32_t root = 0;
    for (uint32_t bit = 1u << 30; bit; bit >>= 1) {
        if (squares + uint64_t(root + bit) * (root + bit) <= uint64_t(1) << 60) root += bit;
    }
    return Fixed30(root);
}

inline void cross_fixed30(const Fixed30* left, const uint32_t* right, uint32_t* product) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const uint32_t next = (axis + 1) % 3, last = (axis + 2) % 3;
        product[axis] = multiply_fixed30(left[next], right[last]) - multiply_fixed30(left[last], right[next]);
    }
}

inline void move_points(const GridTransform& motion, GridPoint* points, uint32_t count) {
    const Fixed30 turn[3] = {motion.fixed(motion.turn[0]), motion.fixed(motion.turn[1]), motion.fixed(motion.turn[2])};
    const Fixed30 cosine = turn_cosine(turn), shrink = motion.fixed(motion.shrink);
    for (GridPoint* point = points; point != points + count; point++) {
        uint32_t doubled[3], once[3] = {}, twice[3] = {};
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t value = uint32_t(point->axis[motion.source_axis(axis)]) * 2;
            doubled[axis] = motion.negated >> axis & 1 ? 0 - value : value;
        }
        if (motion.turn_bits) {  // v + w (q x 2v) + q x (q x 2v)
            cross_fixed30(turn, doubled, once);
            cross_fixed30(turn, once, twice);
        }
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t turned =
                uint32_t(int32_t(doubled[axis]) >> 1) + multiply_fixed30(cosine, once[axis]) + twice[axis];
            point->axis[axis] = int32_t(turned - multiply_fixed30(shrink, turned) +
                                        (uint32_t(motion.shift[axis]) << motion.shift_bits));
        }
    }
}

enum class PlacementField : uint32_t { kind, component, order, negated, turn_bits, turn, shrink, shift_bits, shift };

// `previous` is the motion before it, or all zeros.
template <class Coder>
void code_motion(Coder& coder, GridTransform& motion, const GridTransform& previous) {
    const auto code = [&](PlacementField field, uint32_t value, uint32_t hint = 0) {
        return coder.number(placement_stream, value, uint32_t(field), hint);
    };
    motion.order = code(PlacementField::order, motion.order);
    motion.negated = code(PlacementField::negated, motion.negated, motion.order);
    motion.turn_bits = code(PlacementField::turn_bits, motion.turn_bits);
    if (motion.turn_bits) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            motion.turn[axis] = unzigzag(code(PlacementField::turn, zigzag(motion.turn[axis]), axis));
        }
        motion.shrink = unzigzag(code(PlacementField::shrink, zigzag(motion.shrink)));
    }
    motion.shift_bits =
        previous.shift_bits +
        uint32_t(unzigzag(code(PlacementField::shift_bits, zigzag(int32_t(motion.shift_bits - previous.shift_bits)))));
    for (uint32_t axis = 0; axis < 3; axis++) {
        motion.shift[axis] = unzigzag(code(PlacementField::shift, zigzag(motion.shift[axis]), axis));
    }
    coder.require(motion.order < GridTransform::order_count && motion.negated < 8 &&
                  motion.turn_bits <= GridTransform::most_bits && motion.shift_bits <= GridTransform::most_bits);
}

}  // namespace pk
