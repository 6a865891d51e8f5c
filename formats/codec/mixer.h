// Context mixing in integers: each context finds an adaptive counter in a hash table, and a small logistic network
// learns which counters to trust. After Mahoney, "Adaptive weighing of context models for lossless data compression".
#pragma once

#include <stdint.h>

#include "formats/codec/coder.h"

namespace pk {

// ln(p / (1 - p)) in 256ths.
using Logit8 = int32_t;
constexpr Logit8 logit_limit = 2815;

constexpr int32_t clamp(int32_t value, int32_t low, int32_t high) {
    return value < low ? low : value > high ? high : value;
}

// Folds a value into a context.
constexpr uint32_t hash(uint32_t context, uint32_t value) {
    const uint32_t mixed = (context + value + 1) * 0x2f0b4c47u;
    return (mixed ^ mixed >> 15) * 0x9e3779b1u;
}

// Conversions between probabilities and logits. The tables are computed, as that takes less code than storing them.
struct Logistic {
    uint16_t squashed[2 * logit_limit + 1];
    int16_t stretched[4096];

    void initialise() {
        uint32_t chance = 1u << 31;  // in 2^-32; it follows dp/dx = p (1 - p)
        uint32_t filled = 2048;
        for (Logit8 logit = 0; logit <= logit_limit; logit++) {
            squashed[logit_limit + logit] = uint16_t(chance >> 16);
            squashed[logit_limit - logit] = uint16_t(0 - (chance >> 16));
            for (; filled < 4096 && (filled << 20) + (1u << 19) <= chance; filled++) {
                stretched[filled] = int16_t(logit);
                stretched[4095 - filled] = int16_t(-logit);
            }
            chance += uint32_t(uint64_t(chance) * (0 - chance) >> 40);
        }
    }
    Probability16 squash(Logit8 logit) const { return squashed[logit_limit + clamp(logit, -logit_limit, logit_limit)]; }
    Logit8 stretch(Probability16 chance) const { return stretched[chance >> 4]; }
};

// What is known about one binary decision.
struct Evidence {
    static constexpr uint32_t capacity = 12;  // contexts and hints together

    const uint32_t* contexts = nullptr;
    uint32_t context_count = 0;
    const Logit8* hints = nullptr;  // opinions of the caller's own models
    uint32_t hint_count = 0;
};

// Starts as zeroed memory; `initialise` does the rest.
class Mixer {
public:
    struct Counter {
        uint16_t chance;
        uint8_t count;
        uint8_t check;  // more bits of the hash, so that a collision starts afresh instead of misleading

        void learn(uint32_t bit) {
            chance = uint16_t(chance + (int32_t(bit * 65535) - chance) * 2 / (2 * count + 3));
            count += count < 255;
        }
    };

    // Each of `set_count` kinds of decision gets weights of its own.
    template <class Coder>
    void initialise(Coder& coder, uint32_t set_count) {
        weights_ = coder.template history<WeightSet>(set_count);
    }

    // Starts on a zeroed hash table, whose size is a power of two; or on none.
    void use(Counter* counters, uint32_t count) {
        counters_ = counters;
        for (shift_ = 32; count > 1; count /= 2) shift_--;
    }

    // Moves to a larger table, which starts as copies of the one before, so that each counter is still found.
    template <class Coder>
    void grow(Coder& coder, uint32_t count) {
        const Mixer old = *this;
        Counter* const counters = coder.template history<Counter>(count);
        if (coder.failed()) return;
        use(counters, count);
        for (uint32_t i = 0; i < count && old.counters_; i++) counters[i] = old.counters_[i >> (old.shift_ - shift_)];
    }

    // Codes one bit. `node` tells apart the decisions that share their contexts, such as the bits of a number.
    template <class Coder>
    uint32_t code(Coder& coder, uint32_t bit, const Evidence& evidence, uint32_t node, uint32_t set) {
        Counter* counters[Evidence::capacity];
        int32_t* weights[Evidence::capacity];
        Logit8 inputs[Evidence::capacity];
        WeightSet& weight_set = weights_[set];
        const uint32_t count = evidence.context_count + evidence.hint_count;
        const int32_t first_weight = first_total_weight / int32_t(count + 1);
        int32_t sum = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t confidence = 0;
            if (i < evidence.context_count) {
                counters[i] = find(hash(evidence.contexts[i] + i, node << 4));
                confidence = confidence_of(counters[i]->count);
                inputs[i] = coder.logistic->stretch(counters[i]->chance);
            } else {
                inputs[i] = evidence.hints[i - evidence.context_count];
            }
            weights[i] = &weight_set.weights[i][confidence];
            sum += ((*weights[i] + first_weight) >> 4) * inputs[i];
        }
        const Probability16 chance = coder.logistic->squash(sum >> 12);
        bit = coder.bit(bit, chance);

        const int32_t rate = slowest_rate + extra_first_rate / (weight_set.uses + rate_half_life);
        weight_set.uses += weight_set.uses < extra_first_rate;
        const int32_t error = (int32_t(bit << 16) - int32_t(chance)) * rate >> 8;
        for (uint32_t i = 0; i < count; i++) {
            *weights[i] = clamp(*weights[i] + ((error * inputs[i] + (1 << 11)) >> 12), -weight_limit, weight_limit);
            if (i < evidence.context_count) counters[i]->learn(bit);
        }
        return bit;
    }

    // Codes any number as its bit length in unary, then its bits. It uses the weight sets `set` to `set + 2`.
    template <class Coder>
    uint32_t code_number(Coder& coder, uint32_t value, const Evidence& evidence, uint32_t set) {
        uint32_t length = 0;
        for (; length < 32; length++) {
            const bool is_longer = code(coder, value >> length != 0, evidence, length, set + (length != 0));
            if (!is_longer) break;
        }
        uint32_t result = length != 0;
        for (uint32_t left = length; left > 1; left--) {
            result = result << 1 | code(coder, value >> (left - 2) & 1, evidence, result << 6 | length, set + 2);
        }
        return result;
    }
    static constexpr uint32_t sets_per_number = 3;

private:
    // Weights are in 65536ths and rates in 4096ths.
    static constexpr int32_t first_total_weight = 100000;
    static constexpr int32_t weight_limit = 1 << 19;
    static constexpr int32_t slowest_rate = 12;
    static constexpr int32_t extra_first_rate = 16384;
    static constexpr int32_t rate_half_life = 128;

    // A counter that has seen little gets a weight of its own.
    static constexpr uint32_t confidence_of(uint32_t count) { return (count > 1) + (count > 3) + (count > 15); }

    struct WeightSet {
        int32_t weights[Evidence::capacity][4];  // relative to the first weight
        int32_t uses;
    };

    Counter* find(uint32_t key) {
        Counter* counter = &counters_[key >> shift_];
        const uint8_t check = uint8_t(key >> 2);
        if (counter->check != check || counter->count == 0) *counter = {1u << 15, 0, check};
        return counter;
    }

    Counter* counters_;
    WeightSet* weights_;
    uint32_t shift_;
};

// The `min` profile's model for numbers that have none of their own: headers, counts, nodes and names.
template <class Coder>
class GeneralModel {
public:
    Logistic* logistic = nullptr;
    Mixer general_mixer = {};
    static constexpr uint32_t first_text_set = Mixer::sets_per_number;

    uint32_t number(Stream stream, uint32_t value, uint32_t field = 0, uint32_t hint = 0) {
        if (!make_room()) return 0;
        const uint32_t place = field << 8 | stream;
        const uint32_t contexts[] = {stream, place, hash(place, hint << 8)};
        return general_mixer.code_number(self(), value, {contexts, 3}, 0);
    }
    uint8_t byte(Stream stream, uint8_t value, uint32_t field = 0) { return uint8_t(number(stream, value, field)); }

    // Comes before each number or letter. Returns false if the coder has failed.
    bool make_room() {
        constexpr Allowance lean = {1 << 11, 8, most_counters}, whole = {most_counters, 0, most_counters};
        if (!in_scene_ && size_.grows_with(1, self().is_lean() ? lean : whole))
            general_mixer.grow(self(), size_.entries());
        return !self().failed();
    }

    // Names need a large table, but only until the scene ends; so it is scratch. A writer says by how many `doublings`
    // it is larger than the least.
    void start_scene(uint32_t doublings) {
        in_scene_ = self().is_lean() &&
                    (self().template uses<SceneStage::names>() || self().template uses<SceneStage::nodes>() ||
                     self().template uses<SceneStage::extras>());
        if (!in_scene_) return;
        uint32_t count = least_scene_counters;
        for (; count < most_counters && self().bit(doublings > 0, 1 << 15); doublings--) count *= 2;
        general_mixer.use(self().template scratch<Mixer::Counter>(count), count);
    }
    void end_scene() {
        if (in_scene_) general_mixer.use(nullptr, 0);
        in_scene_ = false;
    }
    static constexpr uint32_t least_scene_counters = 1 << 15, most_counters = 1 << 18;

protected:
    void start_model() {
        logistic = self().template history<Logistic>(1);
        general_mixer.initialise(self(), first_text_set + 4);
        if (!self().failed()) logistic->initialise();
    }

private:
    Coder& self() { return static_cast<Coder&>(*this); }

    TableSize size_ = {};
    bool in_scene_ = false;
};

}  // namespace pk
