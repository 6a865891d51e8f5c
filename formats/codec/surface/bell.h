// The smooth part of a coordinate's probability: a bell with heavy tails.
#pragma once

#include "formats/codec/surface/fixed.h"

namespace pk::surface {

struct Bell {
    Length4 middle;  // within a cell above 0
    Length4 scale;

    // How the log likelihood of a miss changes with the logarithm of the scale, in 65536ths.
    int32_t slope_by_scale(Length4 miss) const {
        const int32_t t = ratio(miss, scale), square = scaled(t, t);
        return 4 * ratio(square, square + 4 * unit) - unit;
    }
};

struct Coded {
    int32_t value;
    int32_t peak_share;  // how much of its probability was a peak's, in 65536ths
};

}  // namespace pk::surface
