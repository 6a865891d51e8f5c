// Quaternions for the motions of a crafted surface.
#pragma once

#include <span>

#include "formats/codec/fast/motion.h"
#include "lib/scene/math.h"

namespace packer::fast {

using namespace pk::fast;

// The least that can hold it.
uint32_t precision_of(const Quaternion& turn);

// About what it costs.
float bits_of(const Quaternion& turn);

struct Turn {
    Quaternion quaternion;
    Motion motion;
};

// The 24 that only swap and negate axes, with or without a mirror.
std::span<const Turn> axis_swaps(bool mirrors);

// The rotation that takes a face's two ways to another's, as nearly as it can.
Quat rotation_between(const Vec3& from_first, const Vec3& from_second, const Vec3& to_first, const Vec3& to_second);

// The rotation that takes some ways nearest to others, given the sum of the outer products of each pair.
Quat best_rotation(const Mat3& products);

// With `mirrors`, the rotation is that of the negated ways.
Turn round_turn(const Quat& rotation, bool mirrors, uint32_t precision);

}  // namespace packer::fast
