// The entropy code of a geometry cache: rANS, with fixed tables that the cache stores. Duda, "Asymmetric numeral
// systems".
//
// The coder of the other headers here has symbol(table, value), and raw(bits, value) for up to 16 bits.
#pragma once

#include "formats/codec/cache/short_misses.h"

namespace pk::cache {

// The tables, by what their symbols are. A `level` is the size that is expected of one.
namespace table {
constexpr uint32_t level_count = 32;
constexpr uint32_t points = 0, modes = 1, weights = 2, weight_kinds = 3, curves = weights + weight_kinds;

// For the misses of a field there are three to a level: for x, and for y and z beside an even x and beside an odd one.
constexpr uint32_t key_misses = curves + level_count, misses = key_misses + 3 * level_count;
constexpr uint32_t short_misses = misses + 3 * level_count, count = short_misses + level_count;
}  // namespace table

// Each magnitude below 8 has a bin, and then each half octave.
namespace bin {
constexpr uint32_t first_wide = 8, count = 64;
constexpr uint32_t of(uint32_t size) { return size < first_wide ? size : fast::half_octave(size) + 2; }
constexpr uint32_t raw_bits(uint32_t bin) { return bin < first_wide ? 0 : bin / 2 - 2; }
constexpr uint32_t base(uint32_t bin) { return bin < first_wide ? bin : (2 + bin % 2) << raw_bits(bin); }
}  // namespace bin

// A symbol is a bin, and below it some bits for signs. All signs of a bin are equally likely.
struct Alphabet {
    uint32_t table;

    constexpr bool is_short() const { return table >= table::short_misses; }
    constexpr uint32_t sign_bits() const { return is_short() ? 3 : 1; }
    constexpr uint32_t bin_count() const { return is_short() ? short_bin_count : bin::count; }

    // Which of those bits may be set. Beside an odd x, the magnitude 0 stands for 1 and -1.
    constexpr uint32_t signs(uint32_t bin) const {
        if (is_short()) return short_misses.signs[bin];
        return bin > 0 || (table >= table::key_misses && (table - table::key_misses) % 3 == 2);
    }
    constexpr uint32_t symbols_in(uint32_t bin) const {
        return 1u << (signs(bin) % 2 + signs(bin) / 2 % 2 + signs(bin) / 4);
    }
};

constexpr uint32_t slot_bits = 12, slot_count = 1 << slot_bits, most_raw_bits = 16;

// The state is at least this until the bytes run out. The writer starts from 0, so nothing pads the end.
constexpr uint64_t least_state = uint64_t{1} << 31;

// A stored width is a float with three bits of mantissa.
constexpr uint32_t most_width_code = 71;
constexpr uint32_t width_of(uint32_t code) { return code < 16 ? code : (8 + code % 8) << (code / 8 - 1); }

struct Share {
    uint16_t start, width;
};

struct Table {
    Share shares[256];
    uint8_t symbols[slot_count];

    // `codes` has the width of each symbol of the bins from 1 on, and bin 0 gets the rest. False if there is none.
    bool share_out(const uint8_t* codes, uint32_t count, Alphabet alphabet) {
        uint32_t end = slot_count;
        const auto give = [&](uint32_t bin, uint32_t width) {
            for (uint32_t signs = 0; signs < 8; signs++) {
                if (signs & ~alphabet.signs(bin)) continue;
                const uint32_t symbol = bin << alphabet.sign_bits() | signs;
                for (uint32_t slot = 0; slot < width; slot++) symbols[--end] = uint8_t(symbol);
                shares[symbol] = {uint16_t(end), uint16_t(width)};
            }
        };
        if (count >= alphabet.bin_count()) return false;
        for (uint32_t bin = count; bin > 0; bin--) {
            const uint32_t code = codes[bin - 1];
            if (code > most_width_code || alphabet.symbols_in(bin) * width_of(code) >= end) return false;
            give(bin, width_of(code));
        }
        give(0, end / alphabet.symbols_in(0));
        return true;
    }
};

// It is small, so that a loop can work on a copy in registers. Any bytes give some symbols.
class SymbolReader {
public:
    static constexpr bool reads = true;

    SymbolReader() = default;
    SymbolReader(const Table* const* tables, const uint8_t* next, const uint8_t* end)
        : tables_(tables), next_(next), end_(end) {
        while ((end_ - next_) % 4) state_ = state_ << 8 | *next_++;
        refill();
        refill();
    }

    uint32_t symbol(uint32_t table, uint32_t /*value*/) {
        const uint32_t slot = state_ % slot_count, symbol = tables_[table]->symbols[slot];
        const Share share = tables_[table]->shares[symbol];
        state_ = share.width * (state_ >> slot_bits) + (slot - share.start);
        refill();
        return symbol;
    }

    uint32_t raw(uint32_t bits, uint32_t /*value*/) {
        const uint32_t value = uint32_t(state_) & ((1u << bits) - 1);
        state_ >>= bits;
        refill();
        return value;
    }

private:
    void refill() {
        if (state_ >= least_state || next_ == end_) [[likely]]
            return;
        state_ =
            state_ << 32 | uint32_t(next_[0]) << 24 | uint32_t(next_[1]) << 16 | uint32_t(next_[2]) << 8 | next_[3];
        next_ += 4;
    }

    const Table* const* tables_ = nullptr;
    const uint8_t *next_ = nullptr, *end_ = nullptr;
    uint64_t state_ = 0;
};

struct Number {
    uint32_t magnitude, is_negative;
};

template <class Coder>
Number code_number(Coder& coder, uint32_t table, Number value) {
    const uint32_t symbol = coder.symbol(table, 2 * bin::of(value.magnitude) + value.is_negative);
    uint32_t size = bin::base(symbol / 2);
    for (uint32_t done = 0, bits = bin::raw_bits(symbol / 2); done < bits; done += most_raw_bits) {
        const uint32_t more = at_most(bits - done, most_raw_bits);
        size += coder.raw(more, (value.magnitude >> done) % (1u << more)) << done;
    }
    return {size, symbol % 2};
}

constexpr int32_t signed_value(uint32_t size, uint32_t is_negative) {
    return fast::with_sign(int32_t(size), -int32_t(is_negative));
}

template <class Coder>
int32_t code_integer(Coder& coder, uint32_t table, int32_t value) {
    const Number number = code_number(coder, table, {magnitude(value), value < 0});
    return signed_value(number.magnitude, number.is_negative);
}

// In half octaves, for a size below 2^16.
constexpr uint32_t level_of(uint32_t size) { return octave(size * size); }

}  // namespace pk::cache
