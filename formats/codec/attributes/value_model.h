// A value in the `min` profile is coded bit by bit from the top, so each decision halves a range. Two kinds of evidence
// meet in it: each expert says how much of a bell around its prediction lies in either half, and each context recalls
// its last two values, which speak for their half while they are in the range. The first serves attributes that are
// smooth, and the second those that repeat. A tally for each split learns which parts of the range are used at all.
//
// All that needs a look-up is done once for the value. Each bit then takes only arithmetic on lanes.
#pragma once

#include "formats/codec/attributes/bells.h"
#include "formats/codec/attributes/recall.h"

namespace pk::attributes {

// The recalled values that are still in the range.
class Candidates {
public:
    static constexpr uint32_t lanes = 24;

    explicit Candidates(const Recall& recall) {
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < Recall::count; i++) {
            PK_UNROLLED for (uint32_t rank = 0; rank < 2; rank++) {
                const int32_t value = recall.memo(i).values[rank];
                values_[2 * i + rank] = uint32_t(value);
                strengths_[2 * i + rank] = int16_t(strengths[rank][recall.state(i)] * 16 * !recall.is_refuted(value));
            }
        }
    }

    // Takes up their next bits, at most 16. The range is the 2^`bits_left` values from `low`.
    void load(uint32_t low, uint32_t bits_left) {
        for (uint32_t i = 0; i < lanes; i++) {
            const uint32_t offset = values_[i] - low;
            strengths_[i] = int16_t(strengths_[i] & -int32_t(offset >> (bits_left - 1) >> 1 == 0));
            bits_[i] = int16_t(offset << (32 - bits_left) >> 16);
        }
    }

    void speak(int16_t* features) const {
        PK_UNROLLED for (uint32_t i = 0; i < lanes; i += short_lanes) {
            const Shorts is_upper = Shorts(load_shorts(bits_ + i) >> 15);
            store_shorts(Shorts(is_upper - (load_shorts(strengths_ + i) ^ is_upper)), features + i);
        }
    }

    void keep_half(bool upper) {
        PK_UNROLLED for (uint32_t i = 0; i < lanes; i += short_lanes) {
            const Shorts bits = load_shorts(bits_ + i);
            store_shorts(Shorts(load_shorts(strengths_ + i) & ((bits >> 15) ^ all_shorts(upper - 1))), strengths_ + i);
            store_shorts(Shorts(surface::UnsignedShorts(bits) << 1), bits_ + i);
        }
    }

private:
    // Of a memo's latest value and of the one before, by its state, in 16ths. A value without a rival counts double.
    static constexpr uint8_t strengths[2][state_count] = {
        {0, 0, 0, 0, 62, 31, 31, 31, 78, 39, 39, 39, 94, 47, 47, 47},
        {0, 0, 0, 0, 0, 35, 44, 52, 0, 35, 44, 52, 0, 35, 44, 52},
    };

    uint32_t values_[lanes] = {};
    int16_t strengths_[lanes] = {};  // 0 once a value is out of the range
    int16_t bits_[lanes];
};

// The two features of a split's tally take lanes that no candidate needs.
constexpr uint32_t tally_lane = Bells::feature_count + 2 * Recall::count;
static_assert(tally_lane + 2 <= value_features && Bells::feature_count + Candidates::lanes == value_features);

// A weight for each feature, chosen by the kind of value and by what is known of the feature's source.
class OwnWeights : public surface::Weights<value_features> {
public:
    OwnWeights(AttributeHistory& history, const Forecast& forecast, const Recall& recall)
        : Weights{},
          table_(history.hashed + (hash(forecast.kind, 0) >> 16) % (AttributeHistory::hashed_count - table_size)),
          forecast_(forecast),
          recall_(recall) {
        for_each([this](uint32_t lane, const surface::Weight& weight) { set(lane, weight); });
    }

    void store() const {
        for_each([this](uint32_t lane, surface::Weight& weight) { weight = get(lane); });
    }

private:
    static constexpr uint32_t table_size = (expert_count + 2 * Recall::count) * state_count + 2;

    template <class Visit>
    PK_INLINE void for_each(Visit visit) const {
        surface::Weight* next = table_;
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < expert_count; i++, next += state_count) {
            visit(i, next[forecast_.gate_known]);
            visit(Bells::lanes + i, next[4 + forecast_.gate_known]);
            visit(2 * Bells::lanes + i, next[8 + forecast_.opinions[i].record]);
        }
        for (uint32_t i = 0; i < 2 * Recall::count; i++, next += state_count)
            visit(Bells::feature_count + i, next[recall_.state(i / 2)]);
        visit(tally_lane, next[0]);
        visit(tally_lane + 1, next[1]);
    }

    surface::Weight* table_;
    const Forecast& forecast_;
    const Recall& recall_;
};

// `range` is twice the number of bits in a value, less 1 if its sign is among them. Each feature has two weights: its
// own, and one by how many bits are left.
template <class Coder>
int32_t code_value(Coder& coder, AttributeHistory& history, const Layer& layer, const Forecast& forecast,
                   const Recall& recall, uint32_t range, int32_t value) {
    uint32_t low = range % 2 ? 0 - (1u << range / 2) : 0, bits_left = (range + 1) / 2;
    if (!bits_left) return 0;
    Bells bells(forecast, int32_t(low), int32_t(low + (2u << (bits_left - 1)) - 1));
    Candidates candidates(recall);
    candidates.load(low, bits_left);
    OwnWeights own(history, forecast, recall);
    const uint32_t first_split = hash(forecast.kind, 0) >> 16;
    while (bits_left--) {
        const uint32_t split = low + (1u << bits_left), depth = (bits_left > 0) + (bits_left > 1) + (bits_left > 4);
        auto& shared = history.rows[layer.attribute.semantic].values[depth];
        int16_t features[value_features];
        bells.split_at(int32_t(split), features);
        candidates.speak(features + Bells::feature_count);
        Tally& tally = history.splits[(first_split + split) % AttributeHistory::split_count];
        features[tally_lane + tally.is_certain()] = int16_t(tally.logit());
        const Probability16 chance = coder.logistic->squash(own.total(features) + shared.total(features));
        const bool upper = coder.bit(value >= int32_t(split), chance);
        const surface::Lesson lesson = surface::Lesson::of_bit(upper, chance);
        if (absolute(lesson.slope) > tuning::negligible_error) {
            own.learn(features, lesson, tuning::own_variance);
            shared.learn(features, lesson, tuning::shared_variance);
        }
        tally.learn(upper);
        low = upper ? split : low;
        bells.keep_half(upper);
        candidates.keep_half(upper);
        if (bits_left == 16) candidates.load(low, bits_left);
    }
    own.store();
    return int32_t(low);
}

}  // namespace pk::attributes
