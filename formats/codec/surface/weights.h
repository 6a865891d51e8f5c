// The weights of the `min` model of surfaces, and one use of them.
#pragma once

#include "formats/codec/surface/learner.h"
#include "formats/codec/surface/priors.h"
#include "formats/codec/surface/rows.h"

namespace pk::surface {

constexpr uint32_t sum_features = 16, peak_features = 24;
constexpr uint32_t context_weight_count = 1 << 11;

// A sum of features times weights. Features take the weights of a row in the order in which they are added.
class Sum {
public:
    Sum(Weights<sum_features>& row, Weight* hashed, uint32_t salt, int32_t variance)
        : row_(row), hashed_(hashed), salt_(salt), variance_(variance) {}

    void add(int32_t feature) { features_[count_++] = int16_t(feature); }
    void add_flag(bool feature) { add(feature * feature_unit); }

    // A weight of the context's own, which starts at zero. It borrows one of the row's last places.
    PK_INLINE void add_context(uint32_t context) {
        const uint32_t place = first_context + context_count_;
        Weight& weight = hashed_[(hash((salt_ * 2 + context_count_) << 24, context) >> 16) % context_weight_count];
        row_.set(place, weight);
        features_[place] = int16_t(tuning::context_feature);
        contexts_[context_count_++] = &weight;
    }

    // In 256ths. It comes after all the features, and before the learning.
    int32_t total() {
        limit_features(features_, sum_features);
        return row_.total(features_);
    }

    // `slope` and `curvature` are those of a Lesson.
    void learn(int32_t slope, int32_t curvature) const {
        row_.learn(features_, {slope, curvature}, variance_);
        for (uint32_t i = 0; i < context_count_; i++) *contexts_[i] = row_.get(first_context + i);
    }

    // Codes a bit whose logit is the total, and learns from it.
    template <class Coder>
    PK_INLINE bool code(Coder& coder, bool bit) {
        const Probability16 chance = coder.logistic->squash(total());
        bit = coder.bit(bit, chance);
        const Lesson lesson = Lesson::of_bit(bit, chance);
        if (absolute(lesson.slope) > tuning::negligible_error) learn(lesson.slope, lesson.curvature);
        return bit;
    }

private:
    static constexpr uint32_t most_contexts = 2, first_context = sum_features - most_contexts;

    Weights<sum_features>& row_;
    Weight* hashed_;
    uint32_t salt_;
    int32_t variance_;
    uint32_t count_ = 0, context_count_ = 0;
    Weight* contexts_[most_contexts] = {};
    int16_t features_[sum_features] = {};
};

// The rows start from trained values.
struct SurfaceWeights {
    static constexpr int32_t prior_step = weight_unit / 16;
    static_assert(sizeof priors == peak_rows * sum_features + (row_count - peak_rows) * peak_features);

    Weights<sum_features> sums[peak_rows];
    Weights<peak_features> peaks[row_count - peak_rows];
    Weight hashed[context_weight_count];

    void initialise() {
        const int8_t* prior = priors;
        for (auto& row : sums) {
            for (int16_t& value : row.values) value = int16_t(*prior++ * prior_step);
        }
        for (auto& row : peaks) {
            for (int16_t& value : row.values) value = int16_t(*prior++ * prior_step);
        }
    }
    Sum flag(uint32_t row) { return {sums[row], hashed, row, tuning::flag_variance}; }
    Sum scale(uint32_t row) { return {sums[row], hashed, row, tuning::scale_variance}; }
};

}  // namespace pk::surface
