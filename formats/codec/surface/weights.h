// The weights of the `min` model of surfaces, and one use of them.
#pragma once

#include "formats/codec/priors.h"
#include "formats/codec/surface/learner.h"
#include "formats/codec/surface/rows.h"

namespace pk::surface {

constexpr uint32_t row_size = 16;
constexpr uint32_t context_weight_count = 1 << 11;

// A sum of features times weights. Features take the weights of a row in the order in which they are added.
class Sum {
public:
    static constexpr uint32_t most_contexts = 2, first_context = row_size - most_contexts;

    Sum(Weights<row_size>& row, Weight* hashed, uint32_t salt, int32_t variance)
        : row_(row), hashed_(hashed), salt_(salt), variance_(variance) {}

    // One number at a time, as lanes could not be loaded from the features until all those stores are done.
    PK_INLINE void add(int32_t feature) {
        add_term(count_, row_.values[count_], feature);
        count_++;
    }
    void add_flag(bool feature) { add(feature * feature_unit); }

    // A weight of the context's own, which starts at zero. It borrows one of the row's last places.
    PK_INLINE void add_context(uint32_t context) {
        const uint32_t place = first_context + context_count_;
        Weight& weight = hashed_[(hash((salt_ * 2 + context_count_) << 24, context) >> 16) % context_weight_count];
        add_term(place, weight.value, tuning::context_feature);
        contexts_[context_count_++] = &weight;
    }

    int32_t total() const { return int32_t(total_) >> 11; }  // in 256ths

    // `slope` and `curvature` are those of a Lesson.
    PK_INLINE void learn(int32_t slope, int32_t curvature) {
        for (uint32_t i = 0; i < context_count_; i++) row_.set(first_context + i, *contexts_[i]);
        limit_features(features_, row_size);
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
    PK_INLINE void add_term(uint32_t place, int16_t weight, int32_t feature) {
        features_[place] = int16_t(feature);
        total_ += uint32_t(weight) * uint32_t(feature);
    }

    Weights<row_size>& row_;
    Weight* hashed_;
    uint32_t salt_;
    int32_t variance_;
    uint32_t total_ = 0, count_ = 0, context_count_ = 0;
    Weight* contexts_[most_contexts] = {};
    int16_t features_[row_size] = {};
};

// The rows start from trained values.
struct SurfaceWeights {
    static constexpr int32_t prior_step = weight_unit / 16;
    static_assert(sizeof surface_priors == row_count * row_size);

    Weights<row_size> rows[row_count];
    Weight hashed[context_weight_count];

    void initialise() {
        const int8_t* priors = surface_priors;
        for (auto& row : rows) row.start_from(priors, prior_step);
    }
    Sum flag(uint32_t row) { return {rows[row], hashed, row, tuning::flag_variance}; }
    Sum scale(uint32_t row) { return {rows[row], hashed, row, tuning::scale_variance}; }
};

}  // namespace pk::surface
