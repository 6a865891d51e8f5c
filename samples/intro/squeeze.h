// A small executable packer, as the intros of other platforms have Crinkler and kkrunchy: each bit is predicted from
// its counts in several contexts of earlier bytes and instructions, and a logistic mix of those drives an arithmetic
// coder. After Mahoney, "Adaptive weighing of context models for lossless data compression".
#pragma once

#include <bit>
#include <cstddef>
#include <iterator>

#include "instructions.h"

namespace squeeze {

// Which bytes of `Instructions` each context looks at. These and the next were tuned on this intro's own code.
constexpr uint32_t context_masks[] = {
    0x1000000, 0x0000801, 0x100a208, 0x1002000, 0x0000072, 0x0002200, 0x0000400, 0x1862248, 0x100258c, 0x1001b00,
    0x0000006, 0x1007a18, 0x0000101, 0x0000005, 0x1000109, 0x00181a1, 0x1200b00, 0x0000800, 0x0000200, 0x1000200,
    0x1000300, 0x1010701, 0x1003300, 0x1006300, 0x0004600, 0x1033700, 0x1000900, 0x102a800, 0x1007000, 0x1000002,
    0x1000208, 0x1020200, 0x1000800, 0x1000001, 0x0000003, 0x1002001, 0x1000000, 0x000a93d, 0x10e0201, 0x1000004};
constexpr size_t context_count = std::size(context_masks);
constexpr float learning_rate = 0.0005f, first_weight = 0.05f, unseen_count = 0.4f;

// A float's bits are nearly its base-2 logarithm, which is near enough for a model and needs no library.
inline float log2_ratio(float a, float b) {
    return float(std::bit_cast<int32_t>(a) - std::bit_cast<int32_t>(b)) / (1 << 23);
}
inline float power_of_two(float exponent) {
    constexpr float limit = 100;
    exponent = exponent < limit ? exponent : limit;
    exponent = exponent > -limit ? exponent : -limit;
    return std::bit_cast<float>(int32_t(exponent * (1 << 23)) + std::bit_cast<int32_t>(1.0f));
}

// Calls to one function look alike once their addresses no longer count from the place of each call.
inline void shift_address(uint8_t* bytes, uint32_t by) {
    uint32_t address;
    __builtin_memcpy(&address, bytes, sizeof address);
    address += by;
    __builtin_memcpy(bytes, &address, sizeof address);
}

// Starts as zeroed memory.
struct Model {
    static constexpr uint32_t most_count = 15;

    struct Counter {
        uint16_t check;
        uint8_t counts[2];
    };

    // What one context says of the next bit, and where it learns from it.
    struct Opinion {
        uint8_t* counts;
        float* outcomes;
        float* weights[3];
        float logit;
    };

    // What is learned of each context. Its weight is the first weight plus one of each kind.
    struct Expert {
        Opinion opinion;
        float weight_by_counts[16], weight_by_field[16], weight_by_opcode[512];
        float outcomes[(most_count + 1) * (most_count + 1)][2];  // the bits that have followed each pair of counts
    };

    Instructions instructions;
    Expert experts[context_count];
    Counter counters[1 << 24];

    // `coder.code(chance)` codes a bit that is 1 with a chance in 65536ths, and returns it.
    template <class Coder>
    uint8_t code_byte(Coder& coder) {
        uint32_t byte = 1;
        while (byte < 256) byte = byte << 1 | code_next_bit(byte, coder);
        instructions.add(uint8_t(byte));
        return uint8_t(byte);
    }

    Counter& find(uint32_t mask, uint32_t bits_so_far) {
        uint64_t key = uint64_t(mask) << 32 | bits_so_far << 8;
        for (const uint8_t* fact = reinterpret_cast<const uint8_t*>(&instructions); mask; mask /= 2, fact++) {
            if (mask & 1) key = ((key ^ key >> 29) + *fact) * 0x2545f4914f6cdd1d;
        }
        Counter& counter = counters[key >> 40];
        if (counter.check != uint16_t(key >> 24)) counter = {uint16_t(key >> 24), {0, 0}};
        return counter;
    }

    template <class Coder>
    uint32_t code_next_bit(uint32_t bits_so_far, Coder& coder) {
        const uint32_t field = instructions.field;
        const uint32_t opcode = field >= Instructions::modrm ? 256 + instructions.current.opcode : bits_so_far;
        float doubt = 0;  // the logit of a 0
        for (size_t i = 0; i < context_count; i++) {
            Expert& expert = experts[i];
            Opinion& opinion = expert.opinion;
            opinion.counts = find(context_masks[i], bits_so_far).counts;
            const uint32_t zeros = opinion.counts[0], ones = opinion.counts[1];
            opinion.outcomes = expert.outcomes[zeros * (most_count + 1) + ones];
            opinion.weights[0] = &expert.weight_by_counts[(zeros < 3 ? zeros : 3) * 4 + (ones < 3 ? ones : 3)];
            opinion.weights[1] = &expert.weight_by_field[field];
            opinion.weights[2] = &expert.weight_by_opcode[opcode];
            opinion.logit = log2_ratio(opinion.outcomes[1] + unseen_count, opinion.outcomes[0] + unseen_count);
            float weight = first_weight;
            for (const float* part : opinion.weights) weight += *part;
            doubt -= weight * opinion.logit;
        }
        const float chance = 1 / (1 + power_of_two(doubt));
        const uint32_t bit = coder.code(uint32_t(int32_t(chance * 65535)));
        const float lesson = learning_rate * (float(int32_t(bit)) - chance);
        for (Expert& expert : experts) {
            const Opinion& opinion = expert.opinion;
            for (float* weight : opinion.weights) *weight += lesson * opinion.logit;
            opinion.outcomes[bit]++;
            uint8_t &seen = opinion.counts[bit], &other = opinion.counts[bit ^ 1];
            if (seen < most_count) seen++;
            if (other > 2) other = other / 2 + 1;  // recent bits count for more
        }
        return bit;
    }
};

// The interval of a binary arithmetic coder.
struct Interval {
    uint32_t low, high;

    uint32_t split(uint32_t chance) const { return low + uint32_t(uint64_t(high - low) * chance >> 16); }
    void narrow(uint32_t bit, uint32_t split) { bit ? high = split : low = split + 1; }

    // Whether the leading byte is settled, and may be shifted out.
    bool is_settled() const { return (low ^ high) >> 24 == 0; }
    void shift() { low <<= 8, high = high << 8 | 255; }
};

}  // namespace squeeze
