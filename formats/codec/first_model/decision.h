// What the first model has learned about attributes from the meshes of a block so far, and how it makes a decision.
#pragma once

#include "formats/codec/attributes/layer.h"
#include "formats/codec/attributes/measures.h"
#include "formats/codec/first_model/learner.h"

namespace pk::first_model {

using attributes::Layer;

// How often a decision went each way in one context.
struct Tally {
    uint8_t counts[2];
    uint16_t check;  // more bits of the hash, so that a collision starts afresh instead of misleading
};

// Each semantic has a row of weights for each of these.
enum Question : uint32_t { is_seam, is_unusual, is_upper_half, question_count };

struct AttributeHistory {
    static constexpr bool is_first_model = true;

    Weight rows[(PK_CUSTOM + 1) * question_count][Sum::capacity];
    Weight hashed[context_weight_count];
    Length4 steps[1 << 16];

    Tally* tallies;
    uint32_t tally_count;
    uint32_t corner_count;  // of all the meshes

    // When the meshes outgrow the table of tallies, a larger one starts as copies of it, so each is still found.
    template <class Coder>
    static AttributeHistory* prepare(Coder& coder, uint32_t more_corners) {
        constexpr uint32_t fewest_tallies = 1 << 18, most_tallies = 1 << 22, tallies_per_corner = 256;
        if (!coder.first_attribute_history) coder.first_attribute_history = coder.template history<AttributeHistory>(1);
        if (coder.failed()) return nullptr;
        AttributeHistory& history = *coder.first_attribute_history;
        history.corner_count += more_corners;
        uint32_t count = fewest_tallies;
        while (count < most_tallies && count / tallies_per_corner < history.corner_count) count *= 4;
        if (count <= history.tally_count) return &history;
        Tally* const grown = coder.template history<Tally>(count);
        if (history.tally_count && !coder.failed()) {
            for (uint32_t i = 0; i < count; i++) grown[i] = history.tallies[i & (history.tally_count - 1)];
        }
        history.tallies = grown;
        history.tally_count = count;
        return &history;
    }

    // 0 where the surface is flat at an edge, and up to 128 where it folds back on itself.
    static uint32_t fold_at(const attributes::Corners& corners, uint32_t corner) {
        const auto normal_at = [&](uint32_t at) {
            return direction(cross(direction(side_between(corners, at, corners[at].next)),
                                   side_between(corners, at, corners[at].previous)));
        };
        Vector change = normal_at(corner);
        move(change, normal_at(corners[corner].twin), -unit);
        return uint32_t(length(change)) >> 10;
    }

    Length4& last_step(uint32_t key) { return steps[key >> 16]; }
};

// One binary decision. Its logit is a fixed share of each piece of evidence, plus what the weights have learned.
class Decision : public Sum {
public:
    Decision(AttributeHistory& history, const Layer& layer, Question question, uint32_t context)
        : Decision(history, layer.attribute.semantic * uint32_t{question_count} + question, context) {}

    // The evidence has a weight of its own in each `context`.
    void add_evidence(Logit8 logit, int32_t prior, uint32_t context, int32_t variance) {
        bias_ += logit * prior;
        add(logit);
        add_context(context, logit, variance);
    }

    // Adds the tallies of some hashed contexts. Those of one context at close `node`s lie close in memory.
    void add_tallies(const uint32_t* hashes, uint32_t count, uint32_t node, uint32_t context) {
        tally_count_ = count;
        for (uint32_t i = 0; i < count; i++) {  // without a branch, so that the cache misses overlap
            Tally& tally = history_.tallies[((hashes[i] >> 10) + node) & (history_.tally_count - 1)];
            const bool is_ours = tally.check == uint16_t(hashes[i]);
            tally = {{uint8_t(tally.counts[0] * is_ours), uint8_t(tally.counts[1] * is_ours)}, uint16_t(hashes[i])};
            tallies_[i] = &tally;
        }
        for (uint32_t i = 0; i < count; i++) {
            const int32_t zeros = tallies_[i]->counts[0], ones = tallies_[i]->counts[1];
            const Logit8 logit = odds(ones * 16 + tuning::unseen_count, zeros * 16 + tuning::unseen_count);
            const uint32_t certainty = zeros * ones != 0 ? 0 : 1 + (zeros + ones > 1) + (zeros + ones > 3);
            add(certainty ? 0 : logit);
            add_evidence(logit, certainty ? tuning::tally_prior : 0, context * 4 + certainty, tuning::tally_variance);
        }
    }

    template <class Coder>
    bool code(Coder& coder, bool bit) const {
        const int32_t chance = int32_t(coder.logistic->squash(total() + (bias_ >> 8)));
        bit = coder.bit(bit, Probability16(chance));
        const int32_t error = bit * unit - chance;
        if (absolute(error) > tuning::negligible_error) learn(error, scaled(chance, unit - chance));
        for (uint32_t i = 0; i < tally_count_; i++) {
            uint8_t* const counts = tallies_[i]->counts;
            counts[bit] += counts[bit] < tuning::count_limit;
            counts[!bit] -= counts[!bit] / 4;
        }
        return bit;
    }

    static Logit8 odds(int32_t in_favour, int32_t against) { return logarithm(in_favour) - logarithm(against); }

private:
    Decision(AttributeHistory& history, uint32_t row, uint32_t context)
        : Sum(history.rows[row], history.hashed, context * 64 + row, tuning::shared_variance), history_(history) {}

    AttributeHistory& history_;
    int32_t bias_ = 0;
    uint32_t tally_count_ = 0;
    Tally* tallies_[capacity / 3];
};

}  // namespace pk::first_model
