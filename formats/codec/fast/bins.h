// How a number is split into a symbol and raw bits.
#pragma once

#include "formats/codec/fast/integers.h"

namespace pk::fast {

constexpr uint32_t symbol_count = 16;

// A symbol stands for the magnitudes from its base, which differ in so many raw bits. The last stands for all that are
// greater.
struct Bins {
    static constexpr uint32_t last = symbol_count - 1;

    uint16_t bases[symbol_count];
    uint8_t signed_bits[symbol_count];  // with one for the sign of any but 0

    constexpr uint32_t bits(uint32_t bin) const { return signed_bits[bin] - (bases[bin] != 0); }
};

constexpr Bins octave_bins = {{0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384},
                              {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 1}};
constexpr Bins fine_bins = {{0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 64, 128, 256, 512, 1024},
                            {0, 1, 1, 1, 2, 2, 3, 3, 4, 4, 6, 7, 8, 9, 10, 1}};

// The first four symbols are left for other uses.
constexpr Bins short_bins = {{0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024},
                             {0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 1}};

// A magnitude in the last bin is coded as its octave, counted from this one, and the bits below its highest.
constexpr uint32_t first_long_octave = 10;

}  // namespace pk::fast
