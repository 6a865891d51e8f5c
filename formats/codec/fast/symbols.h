// Reads symbols, bits and numbers from one rANS state. Duda, "Asymmetric numeral systems".
#pragma once

#include "formats/codec/fast/models.h"

namespace pk::fast {

// The state is at least this until the bytes run out. The writer starts from 0, so nothing pads the end.
constexpr uint64_t least_state = uint64_t{1} << 31;

// At most so many raw bits go with one symbol.
constexpr uint32_t most_raw_bits = 16;

// It is small, so that a loop can work on a copy in registers. Any bytes give some symbols.
class SymbolReader {
public:
    SymbolReader(Models* models, const uint8_t* bytes, size_t size)
        : models_(models), next_(bytes), end_(bytes + size) {
        while ((end_ - next_) % 4) state_ = state_ << 8 | *next_++;
        refill();
        refill();
    }

    Models& models() const { return *models_; }
    bool is_spent() const { return state_ == 0 && next_ == end_; }
    size_t bytes_left() const { return size_t(end_ - next_) + (state_ >> 32 ? 4 + octave(state_ >> 32) / 8 : 0); }

    uint32_t symbol(uint32_t context) {
        const uint32_t outcome = take_symbol(context);
        refill();
        return outcome;
    }

    bool bit(uint32_t context) {
        return take_bit(context, [](Chance& chance, bool set) { chance.learn(set); });
    }
    bool quick_bit(uint32_t context) {
        return take_bit(context, [](Chance& chance, bool set) { chance.learn_quickly(set); });
    }

    uint32_t raw(uint32_t bits) {
        const uint32_t value = uint32_t(state_) & ((1u << bits) - 1);
        state_ >>= bits;
        refill();
        return value;
    }

    // Up to 32.
    uint32_t many_raw(uint32_t bits) {
        const uint32_t low = raw(at_most(bits, most_raw_bits));
        return bits > most_raw_bits ? low | raw(bits - most_raw_bits) << most_raw_bits : low;
    }

    uint32_t number(uint32_t context) {
        const uint32_t bin = take_symbol(context), value = octave_bins.bases[bin] + raw(octave_bins.bits(bin));
        return bin == Bins::last ? long_magnitude() : value;
    }

    int32_t signed_number(uint32_t context, const Bins& bins = octave_bins) { return binned(context, bins).value; }

    struct Binned {
        uint32_t bin;
        int32_t value;
    };
    Binned binned(uint32_t context, const Bins& bins) {
        const uint32_t bin = take_symbol(context);
        return {bin, signed_in(bin, bins)};
    }

    Table& table(uint32_t context) const {
        Table& table = models_->tables[context];
        table.prepare();
        return table;
    }

    // A signed number. Adds its entry's size to `sizes`.
    int32_t looked_up(Table& table, uint32_t& sizes) {
        const uint32_t slot = state_ & (Table::slot_count - 1), index = table.entry_of(slot);
        const Share share = table.learn(index);
        const Entry& entry = entries.list[index];
        state_ = share.width * (state_ >> Table::slot_bits) + (slot - share.start);
        const int32_t value = entry.lowest + int32_t(state_ & entry.mask);
        state_ >>= entry.bits;
        sizes += entry.size;
        refill();
        if (index >= Entry::first_long) [[unlikely]]
            return with_sign(int32_t(long_magnitude()), value >> 31);
        return value;
    }

private:
    // Each outcome has a path of its own, so that the caller's branch need not wait for more than the comparison.
    template <class Learn>
    bool take_bit(uint32_t context, Learn learn) {
        Chance& chance = models_->chances[context];
        const uint32_t slots = chance.slots, slot = state_ & (slot_count - 1);
        const uint64_t part = slots * (state_ >> slot_bits);
        if (slot < slots) {
            state_ = part + slot;
            learn(chance, true);
            refill();
            return true;
        }
        state_ -= part + slots;
        learn(chance, false);
        refill();
        return false;
    }

    uint32_t take_symbol(uint32_t context) {
        const uint32_t slot = state_ & (slot_count - 1);
        const Share share = models_->distributions[context].learn(slot);
        state_ = share.width * (state_ >> slot_bits) + (slot - share.start);
        return share.outcome;
    }

    // Unless it is 0, its sign is the lowest raw bit.
    int32_t signed_in(uint32_t bin, const Bins& bins) {
        const uint32_t bits = raw(bins.signed_bits[bin]);
        const uint32_t size = bin == Bins::last ? long_magnitude() : bins.bases[bin] + (bits >> 1);
        return with_sign(int32_t(size), -int32_t(bits & 1));
    }

    void refill() {
        if (state_ >= least_state) [[likely]]
            return;
        if (next_ == end_) return;
        state_ =
            state_ << 32 | uint32_t(next_[0]) << 24 | uint32_t(next_[1]) << 16 | uint32_t(next_[2]) << 8 | next_[3];
        next_ += 4;
    }

    uint32_t long_magnitude() {
        const uint32_t pair = take_symbol(symbol::long_number[0]);
        const uint32_t top = at_most(first_long_octave + 2 * pair + raw(1), 31);
        return 1u << top | many_raw(top);
    }

    Models* models_;
    uint64_t state_ = 0;
    const uint8_t *next_, *end_;
};

}  // namespace pk::fast
