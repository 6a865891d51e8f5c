#include "lib/mesh/prepare/instances/similarity.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace packer {
namespace {

Mat3 axis_swap_of(const pk::GridTransform& motion) {
    Mat3 matrix(0);
    for (uint32_t axis = 0; axis < 3; axis++)
        matrix[int(motion.source_axis(axis))][int(axis)] = motion.negated >> axis & 1 ? -1 : 1;
    return matrix;
}

// Of swaps that are equally near, it takes the first, which is the plainest.
pk::GridTransform nearest_swapping_motion(const Mat3& axes) {
    constexpr double noise = 1e-6;
    pk::GridTransform best = {}, tried = {};
    double best_likeness = -4;
    for (tried.order = 0; tried.order < pk::GridTransform::order_count; tried.order++) {
        for (tried.negated = 0; tried.negated < 8; tried.negated++) {
            const Mat3 swap = axis_swap_of(tried);
            const double likeness =
                glm::dot(swap[0], axes[0]) + glm::dot(swap[1], axes[1]) + glm::dot(swap[2], axes[2]);
            if (tried.mirrors() != (glm::determinant(axes) < 0) || likeness <= best_likeness + noise) continue;
            best_likeness = likeness;
            best = tried;
        }
    }
    return best;
}

// Rounds what is left after the swap to the fewest bits that are within `angle`. Returns the whole linear part.
Mat3 round_turn(pk::GridTransform& motion, const Similarity& exact, double angle) {
    const Mat3 swap = axis_swap_of(motion);
    Quat turn = glm::normalize(glm::quat_cast(exact.axes * glm::transpose(swap)));
    if (turn.w < 0) turn = -turn;
    const Vec4 wanted(turn.x, turn.y, turn.z, 1 - exact.scale);
    for (;; motion.turn_bits++) {
        const double unit = std::ldexp(1, -int(motion.turn_bits));
        const Vec4 steps = motion.turn_bits ? glm::round(wanted / unit) : Vec4(0);
        const Vec3 imaginary = Vec3(steps) * unit;
        const Quat rounded(std::sqrt(std::max(0.0, 1 - glm::dot(imaginary, imaginary))), imaginary);
        const double astray = 2 * glm::length(rounded - turn) + std::abs(steps.w * unit - wanted.w);
        if (astray > angle && motion.turn_bits < pk::GridTransform::most_bits) continue;
        for (int axis = 0; axis < 3; axis++) motion.turn[axis] = int32_t(steps[axis]);
        motion.shrink = int32_t(steps.w);
        return glm::mat3_cast(rounded) * swap * (1 - steps.w * unit);
    }
}

}  // namespace

Mat3 nearest_axis_swap(const Mat3& axes) { return axis_swap_of(nearest_swapping_motion(axes)); }

pk::GridTransform round_motion(const Similarity& exact, const Vec3& centre, double radius, double slack,
                               uint32_t fraction_bits) {
    pk::GridTransform motion = nearest_swapping_motion(exact.axes);
    const Mat3 linear = round_turn(motion, exact, slack / radius);
    motion.shift_bits = uint32_t(std::max(0, std::ilogb(2 * slack) + int(fraction_bits)));
    const Vec3 shift =
        glm::round((exact(centre) - linear * centre) * std::ldexp(1, int(fraction_bits) - int(motion.shift_bits)));
    for (int axis = 0; axis < 3; axis++) motion.shift[axis] = int32_t(int64_t(shift[axis]));
    return motion;
}

double motion_bits(const pk::GridTransform& motion) {
    constexpr double fixed_bits = 12, bits_per_turn = 6, bits_per_length = 5;
    const auto bits_of = [](int32_t value) { return value ? std::bit_width(pk::zigzag(value)) + bits_per_length : 1; };
    double bits = fixed_bits;
    for (const int32_t value : motion.shift) bits += bits_of(value);
    if (motion.turn_bits == 0) return bits;
    for (const int32_t value : motion.turn) bits += bits_of(value);
    return bits + bits_of(motion.shrink) + bits_per_turn;
}

}  // namespace packer
