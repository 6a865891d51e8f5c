// A small executable packer, as the intros of other platforms have Crinkler and kkrunchy: each bit is predicted from
// its counts in several contexts of earlier bytes, and a logistic mix of those drives an arithmetic coder.
// After Mahoney, "Adaptive weighing of context models for lossless data compression".
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace squeeze {

// Which of the last eight bytes each context looks at. These and the next were tuned on the intro's own x86-64 code.
constexpr uint8_t context_masks[] = {0x00, 0x01, 0x03, 0x07, 0x0f, 0x3f, 0x02, 0x04, 0x08, 0x05, 0x06,
                                     0x0c, 0x09, 0x0d, 0x18, 0x88, 0x21, 0x12, 0x11, 0x23, 0x34};
constexpr size_t context_count = std::size(context_masks);
constexpr float learning_rate = 0.0015f, first_weight = 0.12f, unseen_count = 0.4f;

// A float's bits are nearly its base-2 logarithm, which is near enough for a model and needs no library.
inline float log2_ratio(float a, float b) {
    return float(std::bit_cast<int32_t>(a) - std::bit_cast<int32_t>(b)) / (1 << 23);
}
inline float power_of_two(float exponent) { return std::bit_cast<float>(int32_t((exponent + 127) * (1 << 23))); }

// Starts as zeroed memory.
struct Model {
    struct Counter {
        uint16_t check;
        uint8_t counts[2];
    };
    Counter counters[1 << 24];
    float weights[context_count][4][4];  // relative to the first weight; chosen by the two counts
    uint8_t recent[8];

    // `code_bit(chance)` codes a bit that is 1 with a chance in 65536ths, and returns it.
    template <class CodeBit>
    uint8_t code_byte(CodeBit code_bit) {
        uint32_t byte = 1;
        while (byte < 256) byte = byte << 1 | code_next_bit(byte, code_bit);
        for (size_t age = 7; age > 0; age--) recent[age] = recent[age - 1];
        return recent[0] = uint8_t(byte);
    }

    Counter& find(uint32_t mask, uint32_t bits_so_far) {
        uint64_t key = mask << 8 | bits_so_far;
        for (uint32_t age = 0; age < 8; age++)
            key = (key ^ key >> 29) * 0x2545f4914f6cdd1d + (mask >> age & 1) * recent[age];
        key *= 0x2545f4914f6cdd1d;
        Counter& counter = counters[key >> 40];
        if (counter.check != uint16_t(key >> 24)) counter = {uint16_t(key >> 24), {0, 0}};
        return counter;
    }

    template <class CodeBit>
    uint32_t code_next_bit(uint32_t bits_so_far, CodeBit& code_bit) {
        uint8_t* counts[context_count];
        float *weight[context_count], input[context_count], sum = 0;
        for (size_t i = 0; i < context_count; i++) {
            const uint8_t* seen = counts[i] = find(context_masks[i], bits_so_far).counts;
            weight[i] = &weights[i][seen[0] < 3 ? seen[0] : 3][seen[1] < 3 ? seen[1] : 3];
            input[i] = log2_ratio(float(seen[1]) + unseen_count, float(seen[0]) + unseen_count);
            sum += (*weight[i] + first_weight) * input[i];
        }
        const float chance = 1 / (1 + power_of_two(sum < -15 ? 15 : sum > 15 ? -15 : -sum));
        const uint32_t bit = code_bit(uint32_t(chance * 65536));
        for (size_t i = 0; i < context_count; i++) {
            *weight[i] += learning_rate * (float(bit) - chance) * input[i];
            counts[i][bit] += counts[i][bit] < 255;
            if (counts[i][!bit] > 2) counts[i][!bit] = counts[i][!bit] / 2 + 1;  // recent bits count for more
        }
        return bit;
    }
};

// The interval of a binary arithmetic coder. `shift` hears of each leading byte that is settled.
struct Interval {
    uint32_t low = 0, high = ~0u;

    uint32_t split(uint32_t chance) const { return low + uint32_t(uint64_t(high - low) * chance >> 16); }

    template <class Shift>
    void narrow(uint32_t bit, uint32_t chance, Shift shift) {
        (bit ? high : low) = split(chance) + !bit;
        for (; (low ^ high) >> 24 == 0; low <<= 8, high = high << 8 | 255) shift(uint8_t(low >> 24));
    }
};

}  // namespace squeeze
