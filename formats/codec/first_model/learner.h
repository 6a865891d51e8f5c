// Linear models that learn as they go. Each weight also knows how sure it is, and moves the less the surer it gets: an
// extended Kalman filter with a diagonal covariance.
#pragma once

#include "formats/codec/first_model/tuning.h"

namespace pk::first_model {

struct Weight {
    int32_t value;     // in 65536ths
    int32_t variance;  // in 2^-24; 0 until the weight is first used
};

constexpr uint32_t context_weight_count = 1 << 16;

// One use of a model: a sum of features times weights.
class Sum {
public:
    static constexpr uint32_t capacity = 56;

    // Features take the weights of `row` in the order in which they are added. Contexts find theirs in `hashed`, by
    // that order and the `salt`. Variances are in 4096ths, and at most 4096; but the least that a weight keeps is in
    // 2^-24.
    Sum(Weight* row, Weight* hashed, uint32_t salt, int32_t first_variance, int32_t least_variance = 512)
        : next_(row), hashed_(hashed), salt_(salt), first_variance_(first_variance), least_variance_(least_variance) {}

    void add(int32_t feature) { add_term(*next_++, feature, first_variance_); }
    void add_flag(bool feature) { add(feature * feature_unit); }

    // A weight of the context's own, which starts at zero.
    void add_context(uint32_t context, int32_t feature = feature_unit,
                     int32_t first_variance = tuning::context_variance) {
        salt_ = hash(salt_, 0);
        add_term(hashed_[hash(salt_, context) >> 16], feature, first_variance);
    }

    int32_t total() const { return int32_t(total_ >> 16); }  // in 256ths

    // `slope` and `curvature` are the first two derivatives of the log likelihood by the total, in 65536ths.
    void learn(int32_t slope, int32_t curvature) const {
        const int32_t damping = unit + scaled(int32_t(spread_ >> 20), curvature) * 16;
        const int32_t step = ratio(slope, damping), shrink = ratio(curvature, damping);
        for (uint32_t i = 0; i < count_; i++) {
            Weight& weight = *terms_[i].weight;
            const int32_t gain = terms_[i].gain;
            weight.value =
                clamp(weight.value + int32_t((int64_t(gain) * step + (1 << 23)) >> 24), -weight_limit, weight_limit);
            weight.variance =
                larger(weight.variance - int32_t((int64_t(gain) * shrink >> 16) * gain >> 24), least_variance_);
        }
    }

    // Codes a bit whose logit is the total plus `bias`, and learns from it.
    template <class Coder>
    bool code(Coder& coder, bool bit, Logit8 bias = 0) const {
        const int32_t chance = int32_t(coder.logistic->squash(total() + bias));
        bit = coder.bit(bit, Probability16(chance));
        const int32_t error = bit * unit - chance;
        if (absolute(error) > negligible_error) learn(error, int32_t(uint32_t(chance) * uint32_t(unit - chance) >> 16));
        return bit;
    }

private:
    static constexpr int32_t negligible_error = 32;
    static constexpr int32_t weight_limit = 32 * unit;
    static constexpr int32_t feature_limit = 16 * feature_unit;

    void add_term(Weight& weight, int32_t feature, int32_t first_variance) {
        if (!feature) return;
        feature = clamp(feature, -feature_limit, feature_limit);
        if (!weight.variance) weight.variance = first_variance << 12;
        const int32_t gain = (weight.variance >> 8) * feature;
        terms_[count_++] = {&weight, gain};
        total_ += int64_t(weight.value) * feature;
        spread_ += int64_t(gain) * feature;
    }

    struct Term {
        Weight* weight;
        int32_t gain;  // variance times feature
    };

    Weight* next_;
    Weight* hashed_;
    uint32_t salt_;
    int32_t first_variance_, least_variance_;
    uint32_t count_ = 0;
    int64_t total_ = 0, spread_ = 0;
    Term terms_[capacity];
};

}  // namespace pk::first_model
