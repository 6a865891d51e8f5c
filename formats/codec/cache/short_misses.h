// What a prediction misses is a point of the body-centred cubic lattice, whose coordinates are all even or all odd. For
// the same greatest distance, its cells are 1.86 times as large as cubes. Conway and Sloane, "Sphere packings, lattices
// and groups", chapter 2.
//
// Where speed counts, a miss is one symbol for a *short* miss, times 2^scale, plus a *remainder* of 3 * scale raw bits.
#pragma once

#include "formats/codec/fast/integers.h"

namespace pk::cache {

using fast::at_most;
using fast::magnitude;
using fast::octave;

using Triple = fast::Point;  // its fourth number is 0

// A bin has the short misses that differ only in signs. The last says that the miss is not short.
constexpr uint32_t short_bin_count = 32, long_miss = 8 * (short_bin_count - 1);
constexpr uint32_t most_scale = 3;

struct ShortMisses {
    static constexpr int32_t largest = 5, largest_square = 27;

    int8_t axes[short_bin_count][3];  // by their squares, and then by z, y and x
    uint8_t signs[short_bin_count];   // a bit for each axis that is not 0
};

constexpr ShortMisses short_misses = [] {
    constexpr int32_t side = ShortMisses::largest + 1;
    ShortMisses list = {};
    uint32_t bin = 0;
    for (int32_t square = 0; square <= ShortMisses::largest_square; square++) {
        for (int32_t index = 0; index < side * side * side; index++) {
            const int32_t x = index % side, y = index / side % side, z = index / side / side;
            if (x * x + y * y + z * z != square || (x + y) % 2 || (x + z) % 2) continue;
            list.axes[bin][0] = int8_t(x), list.axes[bin][1] = int8_t(y), list.axes[bin][2] = int8_t(z);
            list.signs[bin++] = uint8_t((x > 0) + 2 * (y > 0) + 4 * (z > 0));
        }
    }
    return list;
}();

// The remainders of a scale fill a box about 0, which is 2^scale along x and twice that along y and z.
constexpr Triple remainder_of(uint32_t scale, uint32_t bits) {
    const int32_t side = 1 << scale, x = int32_t(bits) % side - side / 2, odd = x & 1;
    const auto across = [&](uint32_t own) { return 2 * (int32_t(own) % side - side / 2) + odd; };
    return {{x, across(bits >> scale), across(bits >> 2 * scale), 0}};
}

// Both as vectors that can be loaded whole.
struct MissVectors {
    Triple of_symbol[8 * short_bin_count];
    Triple remainders[2 << 3 * most_scale];  // those of a scale start at 8^scale
    uint8_t sizes[8 * short_bin_count];      // the sum of the magnitudes

    void fill() {
        for (uint32_t symbol = 0; symbol < long_miss; symbol++) {
            for (uint32_t axis = 0; axis < 3; axis++)
                of_symbol[symbol].axis[axis] = (symbol >> axis & 1 ? -1 : 1) * short_misses.axes[symbol / 8][axis];
            sizes[symbol] = uint8_t(sum_of_sizes(of_symbol[symbol]));
        }
        for (uint32_t scale = 0; scale <= most_scale; scale++) {
            const uint32_t count = 1 << 3 * scale;
            for (uint32_t bits = 0; bits < count; bits++) remainders[count + bits] = remainder_of(scale, bits);
        }
    }
};

struct SplitMiss {
    uint32_t symbol, remainder;
};

// For writers.
inline SplitMiss split_miss(const Triple& miss, uint32_t scale) {
    const int32_t side = 1 << scale, x = (miss.axis[0] + side / 2) >> scale;
    int32_t whole[3] = {x};
    uint32_t remainder = uint32_t(miss.axis[0] + side / 2 - x * side), signs = x < 0;
    const int32_t odd = (miss.axis[0] - x * side) & 1;
    for (uint32_t axis = 1; axis < 3; axis++) {
        const int32_t halves = ((miss.axis[axis] - odd - (x & 1) * side) >> 1) + side / 2;
        whole[axis] = 2 * (halves >> scale) + (x & 1);
        remainder |= uint32_t(halves & (side - 1)) << axis * scale;
        signs |= uint32_t(whole[axis] < 0) << axis;
    }
    for (uint32_t bin = 0; 8 * bin < long_miss; bin++) {
        const auto fits = [&](uint32_t axis) {
            return magnitude(whole[axis]) == uint32_t(short_misses.axes[bin][axis]);
        };
        if (fits(0) && fits(1) && fits(2)) return {8 * bin + signs, remainder};
    }
    return {long_miss, 0};
}

}  // namespace pk::cache
