// Under the stage `affine-fit`, a row may be guessed from where its point lies among those of three relatives.
#pragma once

#include "formats/codec/surface/fixed.h"

namespace pk::tiny {

// A point's shadow on the plane of a triangle, as the first corner plus shares of the sides from there to the others.
struct Fit {
    static constexpr uint32_t share_bits = 10;

    int32_t shares[2];

    // What to add to the value at the first corner, given how much the values at the others differ from it.
    uint32_t blend(uint32_t to_second, uint32_t to_third) const {
        const uint32_t sum = uint32_t(shares[0]) * to_second + uint32_t(shares[1]) * to_third;
        return uint32_t(int32_t(sum + (1 << share_bits) / 2) >> share_bits);
    }
};

// `ends` are the second corner, the third, and the point. The shares are zeros if the triangle has no area.
inline Fit fit_point(const GridPoint& first, const GridPoint* const* ends) {
    constexpr uint32_t longest_side = 1 << 11;  // so that nothing overflows
    int32_t sides[3][3];
    uint32_t shift = 0;
    for (uint32_t end = 0; end < 3; end++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            const int32_t side = sides[end][axis] = wrapping_difference(ends[end]->axis[axis], first.axis[axis]);
            while (uint32_t(side >> shift) + longest_side >= 2 * longest_side) shift++;
        }
    }
    int64_t dots[2][3] = {};
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t end = 0; end < 3; end++) {
            for (uint32_t axis = 0; axis < 3; axis++)
                dots[side][end] += int64_t{sides[side][axis] >> shift} * (sides[end][axis] >> shift);
        }
    }
    const auto minor = [&](uint32_t a, uint32_t b) { return dots[0][a] * dots[1][b] - dots[0][b] * dots[1][a]; };
    return {{surface::divide(minor(2, 1) * (1 << Fit::share_bits), minor(0, 1)),
             surface::divide(minor(0, 2) * (1 << Fit::share_bits), minor(0, 1))}};
}

}  // namespace pk::tiny
