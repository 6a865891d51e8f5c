// The two codes for what a point's prediction has missed. Each keeps the point's *unrest*, a fading sum of the sizes of
// its misses, and expects the next by it.
#pragma once

#include "formats/codec/cache/neighbours.h"
#include "formats/codec/fast/vectors.h"

namespace pk::cache {

// So that all sums of unrest fit in 16 bits.
constexpr uint32_t most_counted_miss = 500;

// Axis by axis. `expected` has 16 bits for each, and the earlier axes tell of the later ones too.
template <class Coder>
Triple code_axes(Coder& coder, uint32_t first_table, uint32_t level_shift, uint64_t expected, Triple miss) {
    uint32_t so_far = 0, parity = 0;
    for (uint32_t axis = 0; axis < 3; axis++, expected >>= 16) {
        const uint32_t level = level_of(uint16_t(expected) / 4 + 4 * so_far + 2) >> level_shift, halves = axis > 0;
        const Number number = code_number(coder, first_table + 3 * level + halves + parity,
                                          {magnitude(miss.axis[axis]) >> halves, miss.axis[axis] < 0});
        const uint32_t size = (number.magnitude << halves) + parity;
        miss.axis[axis] = signed_value(size, number.is_negative);
        parity = size % 2;
        so_far += at_most(size, most_counted_miss);
    }
    return miss;
}

// The smaller code. Unrest has 16 bits for each axis, and two neighbours' counts too.
struct AxisMisses {
    uint64_t* unrest;
    const Neighbours* neighbours;
    uint32_t first_table, level_shift;

    template <class Coder>
    fast::Ints code(Coder& coder, uint32_t point, Triple miss) const {
        const uint32_t* around = neighbours[point].points;
        uint64_t& own = unrest[point];
        miss = code_axes(coder, first_table, level_shift, own + unrest[around[0]] + unrest[around[1]], miss);
        own -= own >> 2 & 0x3fff3fff3fff;
        for (uint32_t axis = 0; axis < 3; axis++)
            own += uint64_t(8 * at_most(magnitude(miss.axis[axis]), most_counted_miss)) << 16 * axis;
        return fast::load(miss.axis);
    }
};

// The quicker code. Unrest is one number, and that of the next point counts too, so there is one more after the last.
struct WholeMisses {
    uint64_t* unrest;
    const MissVectors* vectors;
    uint32_t level_shift;

    template <class Coder>
    fast::Ints code(Coder& coder, uint32_t point, const Triple& miss) const {
        // The level at which misses have outgrown the short ones. Tuned on cloth.
        constexpr uint32_t first_scaled_level = 16;
        const uint32_t own = uint32_t(unrest[point]), expected = 2 * own + uint32_t(unrest[point + 1]) + 2;
        const uint32_t level = level_of(expected),
                       scale = at_most(fast::excess(level + 2, first_scaled_level) / 2, most_scale);
        SplitMiss split = {};
        if constexpr (!Coder::reads) split = split_miss(miss, scale);
        const uint32_t symbol = coder.symbol(table::short_misses + (level >> level_shift), split.symbol);
        const auto note = [&](uint32_t size) { unrest[point] = own - own / 4 + 4 * size; };
        if (symbol == long_miss) [[unlikely]] {
            const Triple whole = code_axes(coder, table::misses, level_shift, expected * uint64_t{0x100010001}, miss);
            note(at_most(sum_of_sizes(whole), most_counted_miss));
            return fast::load(whole.axis);
        }
        note((vectors->sizes[symbol] << scale) + (1 << scale) - 1);
        const Triple& remainder = vectors->remainders[(1 << 3 * scale) + coder.raw(3 * scale, split.remainder)];
        return (fast::load(vectors->of_symbol[symbol].axis) << scale) + fast::load(remainder.axis);
    }
};

}  // namespace pk::cache
