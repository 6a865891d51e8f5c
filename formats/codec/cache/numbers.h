// The entropy code of a geometry cache: fixed tables that the cache stores, and three rANS states, one for each axis,
// so that a processor can work on all at once. Duda, "Asymmetric numeral systems".
//
// The coder of the other headers here has number(table, lane, value).
#pragma once

#include "formats/codec/fast/integers.h"

namespace pk::cache {

using fast::at_most;
using fast::magnitude;
using fast::octave;

// The tables, by what their numbers are. A `level` is the size that is expected of one.
namespace table {
constexpr uint32_t level_count = 32;
constexpr uint32_t points = 0, modes = 1, weights = 2, weight_kinds = 3, curves = weights + weight_kinds;

// In a field there are three for each level: for x, and for y and z beside an even x and beside an odd one.
constexpr uint32_t key_fields = curves + level_count, fields = key_fields + 3 * level_count;
constexpr uint32_t count = fields + 3 * level_count;

// Whether its magnitude 0 stands for 1 and -1.
constexpr bool is_odd(uint32_t table) { return table >= key_fields && (table - key_fields) % 3 == 2; }
}  // namespace table

struct Number {
    uint32_t magnitude, is_negative;
};

// A symbol is twice the bin of a magnitude, plus its sign. Each magnitude below 8 has a bin, and then each half octave.
namespace bin {
constexpr uint32_t first_wide = 8, count = 64;
constexpr uint32_t of(uint32_t size) { return size < first_wide ? size : fast::half_octave(size) + 2; }
constexpr uint32_t raw_bits(uint32_t bin) { return bin < first_wide ? 0 : bin / 2 - 2; }
constexpr uint32_t base(uint32_t bin) { return bin < first_wide ? bin : (2 + bin % 2) << raw_bits(bin); }
}  // namespace bin

constexpr uint32_t slot_bits = 12, slot_count = 1 << slot_bits;
constexpr uint32_t least_state = 1 << 23, lane_count = 3;

// A stored width is a float with three bits of mantissa.
constexpr uint32_t most_width_code = 71;
constexpr uint32_t width_of(uint32_t code) { return code < 16 ? code : (8 + code % 8) << (code / 8 - 1); }

struct Share {
    uint16_t start, width;
};

struct Table {
    Share shares[2 * bin::count];
    uint8_t symbols[slot_count];

    // `codes` has the width of each sign of the bins from 1 on, and bin 0 gets the rest. False if there is none.
    bool share_out(const uint8_t* codes, uint32_t count, bool is_odd) {
        uint32_t start = 0;
        const auto give = [&](uint32_t symbol, uint32_t width) {
            shares[symbol] = {uint16_t(start), uint16_t(width)};
            for (; width > 0; width--) symbols[start++] = uint8_t(symbol);
        };
        for (uint32_t index = 0; index < count; index++) {
            if (codes[index] > most_width_code || start + 2 * width_of(codes[index]) >= slot_count) return false;
            give(2 * index + 2, width_of(codes[index]));
            give(2 * index + 3, width_of(codes[index]));
        }
        give(1, is_odd ? (slot_count - start) / 2 : 0);
        give(0, slot_count - start);
        return true;
    }
};

// It is small, so that a loop can work on a copy in registers. Any bytes give some numbers.
class NumberReader {
public:
    static constexpr bool reads = true;

    NumberReader() = default;
    NumberReader(const Table* const* tables, const uint8_t* next, const uint8_t* end)
        : tables_(tables), next_(next), end_(end) {
        for (uint32_t& state : states_) refill(state);
    }

    PK_INLINE Number number(uint32_t table, uint32_t lane, Number /*value*/) {
        uint32_t& state = states_[lane];
        const uint32_t slot = state % slot_count, symbol = tables_[table]->symbols[slot];
        const Share share = tables_[table]->shares[symbol];
        state = share.width * (state >> slot_bits) + slot - share.start;
        refill(state);
        uint32_t size = symbol / 2;
        if (size >= bin::first_wide) [[unlikely]] {
            const uint32_t bits = bin::raw_bits(size);
            size = bin::base(size);
            for (uint32_t done = 0; done < bits; done += slot_bits) {
                const uint32_t more = at_most(bits - done, slot_bits);
                size += state % (1u << more) << done;
                refill(state >>= more);
            }
        }
        return {size, symbol % 2};
    }

private:
    PK_INLINE void refill(uint32_t& state) {
        while (state < least_state && next_ != end_) state = state << 8 | *next_++;
    }

    const Table* const* tables_ = nullptr;
    const uint8_t *next_ = nullptr, *end_ = nullptr;
    uint32_t states_[lane_count] = {};
};

constexpr int32_t signed_value(uint32_t size, uint32_t is_negative) {
    return fast::with_sign(int32_t(size), -int32_t(is_negative));
}

template <class Coder>
PK_INLINE int32_t code_integer(Coder& coder, uint32_t table, int32_t value) {
    const Number number = coder.number(table, 0, {magnitude(value), value < 0});
    return signed_value(number.magnitude, number.is_negative);
}

// In half octaves, for a size below 2^16.
constexpr uint32_t level_of(uint32_t size, uint32_t level_shift) { return octave(size * size) >> level_shift; }

}  // namespace pk::cache
