// Adaptive probabilities. Each starts from a trained prior, and learns at a rate that falls as 1 / n. After Giesen,
// "Mixing discrete probability distributions".
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/fast/bins.h"
#include "formats/codec/fast/vectors.h"

namespace pk::fast {

constexpr uint32_t slot_bits = 15, slot_count = 1 << slot_bits;

// The slots that stand for one outcome.
struct Share {
    uint32_t outcome, start, width;
};

// Rates are in 65536ths. This one ends at 1 / 256.
constexpr uint16_t slower(uint32_t rate) { return uint16_t(rate - (rate * rate >> 16)); }

// A prior names its first rate, by how well it did on the meshes that it was trained on.
constexpr uint32_t rate_count = 4;
constexpr uint16_t first_rate(uint32_t code) { return uint16_t(1024 + 768 * code * code); }

struct alignas(16) Distribution {
    static constexpr int32_t prior_step = 127, prior_floor = 24;  // in slots

    int16_t starts[symbol_count + 1];  // the last is slot_count, which wraps
    uint16_t rate;

    // `prior` has the start of each symbol in 255ths, but for the first, where it has the rate.
    void start_from(const uint8_t* PK_RESTRICT prior) {
        for (int32_t i = 0; i < int32_t(symbol_count); i++)
            starts[i] = int16_t(prior[i] * prior_step + i * prior_floor);
        starts[0] = 0;
        starts[symbol_count] = int16_t(slot_count);
        rate = first_rate(prior[0]);
    }

    Share share_of(uint32_t symbol) const {
        const uint32_t start = uint16_t(starts[symbol]);
        return {symbol, start, uint16_t(starts[symbol + 1]) - start};
    }

    // Finds the symbol of a slot, and moves towards the distribution in which every other symbol has one slot.
    Share learn(uint32_t slot) {
        static constexpr int16_t lowest[symbol_count] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
        const Shorts low = load(starts), high = load(starts + 8), at = all_shorts(int16_t(slot));
        const Shorts low_after = greater(low, at), high_after = greater(high, at);
        const Share share = share_of(count_clear(low_after, high_after) - 1);
        const Shorts spare = all_shorts(slot_count - symbol_count), pace = all_shorts(int16_t(rate));
        store(low + multiply_high((low_after & spare) + load(lowest) - low, pace), starts);
        store(high + multiply_high((high_after & spare) + load(lowest + 8) - high, pace), starts + 8);
        rate = slower(rate);
        return share;
    }
};

// The lowest slots stand for a set bit.
struct Chance {
    static constexpr int32_t margin = 16;  // slots that the other outcome keeps

    uint16_t slots, rate;

    // The low bits of `prior` are the rate, and the rest are the chance in 64ths.
    void start_from(uint8_t prior) {
        *this = {uint16_t(prior / rate_count * 512 + 256), uint16_t(2 * first_rate(prior % rate_count))};
    }
    Share share_of(bool set) const { return set ? Share{1, 0, slots} : Share{0, slots, slot_count - slots}; }
    // At a fixed rate, for the bits that make up most of a large mesh.
    void learn_quickly(bool set) { slots = uint16_t(set ? slots + ((slot_count - slots) >> 7) : slots - (slots >> 7)); }
    void learn(uint32_t outcome) {
        const int32_t target = margin + int32_t(outcome * (slot_count - 2 * margin));
        *this = {uint16_t(slots + ((target - slots) * rate >> 16)), slower(rate)};
    }
};

}  // namespace pk::fast
