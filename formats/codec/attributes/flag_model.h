// Seams, and the flags of rows, in the `min` profile: each context recalls how often the flag was set in it.
#pragma once

#include "formats/codec/attributes/history.h"

namespace pk::attributes {

// One flag.
class FlagModel {
public:
    static constexpr uint32_t first_context_lane = 2 * Forecast::context_count;

    FlagModel(AttributeHistory& history, const Layer& layer, Question question)
        : history_(history), row_(history.rows[layer.attribute.semantic].flags[question]) {}

    // Each context has two lanes.
    void add_evidence(uint32_t lane, Logit8 logit) { features_[lane] = int16_t(logit); }

    PK_INLINE void add_memo(uint32_t key) {
        Memo& memo = history_.memos.find(key);
        add_evidence(2 * memo_count_ + memo.is_certain(), memo.logit());
        memos_[memo_count_++] = &memo;
    }

    // A weight of the context's own.
    PK_INLINE void add_context(uint32_t key, int32_t feature) {
        const uint32_t lane = first_context_lane + context_count_;
        surface::Weight& weight = history_.hashed[(key >> 16) % AttributeHistory::hashed_count];
        row_.set(lane, weight);
        features_[lane] = int16_t(feature);
        weights_[context_count_++] = &weight;
    }

    template <class Coder>
    bool code(Coder& coder, bool bit) {
        surface::limit_features(features_, flag_features);
        const Probability16 chance = coder.logistic->squash(row_.total(features_));
        bit = coder.bit(bit, chance);
        const surface::Lesson lesson = surface::Lesson::of_bit(bit, chance);
        if (absolute(lesson.slope) > tuning::negligible_error) {
            row_.learn(features_, lesson, tuning::flag_variance);
            for (uint32_t i = 0; i < context_count_; i++) *weights_[i] = row_.get(first_context_lane + i);
        }
        for (uint32_t i = 0; i < memo_count_; i++) memos_[i]->learn(bit);
        return bit;
    }

private:
    AttributeHistory& history_;
    surface::Weights<flag_features>& row_;
    uint32_t memo_count_ = 0, context_count_ = 0;
    int16_t features_[flag_features] = {};
    Memo* memos_[Forecast::context_count];
    surface::Weight* weights_[flag_features - first_context_lane];
};

template <class Coder>
bool code_seam(Coder& coder, AttributeHistory& history, const Layer& layer, const SeamForecast& forecast, bool seam) {
    FlagModel model(history, layer, is_seam);
    uint32_t salt = hash(forecast.kind, 0);
    model.add_context(salt, (surface::logarithm(int32_t(forecast.fold) + 2) - 5 * 256) * 2);
    PK_FULLY_UNROLLED for (const uint32_t context : forecast.contexts) {
        const uint32_t key = hash(salt += 0x9e3779b1u, context);
        model.add_context(key, tuning::seam_context);
        model.add_memo(key);
    }
    return model.code(coder, seam);
}

// Whether a row differs from the usual one. `nearby` has the flags of the rows around it.
template <class Coder>
bool code_unusual(Coder& coder, AttributeHistory& history, const Layer& layer, const Forecast& forecast,
                  uint32_t nearby, bool flag) {
    FlagModel model(history, layer, is_unusual);
    const uint32_t salt = layer.attribute.semantic * 4 + forecast.gate_known;
    model.add_context(hash(salt << 8, 255), tuning::row_context);
    model.add_context(hash(salt << 8, nearby), tuning::row_context);
    PK_FULLY_UNROLLED for (const uint32_t key : forecast.contexts) model.add_memo(key);
    return model.code(coder, flag);
}

}  // namespace pk::attributes
