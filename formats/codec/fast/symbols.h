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

    bool is_spent() const { return state_ == 0 && next_ == end_; }
    size_t bytes_left() const { return size_t(end_ - next_) + (state_ >> 32 ? 4 + octave(state_ >> 32) / 8 : 0); }

    uint32_t symbol(uint32_t context) {
        const uint32_t outcome = take_symbol(context);
        refill();
        return outcome;
    }

    bool bit(uint32_t context) {
        Chance& chance = models_->chances[context];
        const uint32_t slots = chance.slots, slot = state_ & (slot_count - 1);
        const uint64_t part = slots * (state_ >> slot_bits);
        if (slot < slots) {
            state_ = part + slot;
            chance.learn(true);
            refill();
            return true;
        }
        state_ -= part + slots;
        chance.learn(false);
        refill();
        return false;
    }

    uint32_t raw(uint32_t bits) {
        const uint32_t value = uint32_t(state_) & ((1u << bits) - 1);
        state_ >>= bits;
        refill();
        return value;
    }

    // Up to 32.
    uint32_t many_raw(uint32_t bits) {
        const uint32_t low = raw(bits / 2);
        return low | raw(bits - bits / 2) << bits / 2;
    }

    uint32_t number(uint32_t context) {
        const uint32_t bin = take_symbol(context), value = octave_bins.bases[bin] + raw(octave_bins.bits[bin]);
        return bin == Bins::last ? long_magnitude() : value;
    }

    // Unless it is 0, its sign is the lowest raw bit.
    int32_t signed_number(uint32_t context, const Bins& bins = octave_bins) {
        const uint32_t bin = take_symbol(context), bits = raw(bins.bits[bin] + (bin != 0));
        const uint32_t size = bin == Bins::last ? long_magnitude() : bins.bases[bin] + (bits >> 1);
        return with_sign(int32_t(size), -int32_t(bits & 1));
    }

private:
    uint32_t take_symbol(uint32_t context) {
        const uint32_t slot = state_ & (slot_count - 1);
        const Share share = models_->distributions[context].learn(slot);
        state_ = share.width * (state_ >> slot_bits) + (slot - share.start);
        return share.outcome;
    }

    void refill() {
        if (state_ >= least_state || next_ == end_) return;
        state_ = state_ << 32 | uint32_t(next_[0]) << 24 | uint32_t(next_[1]) << 16 | uint32_t(next_[2]) << 8 | next_[3];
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
