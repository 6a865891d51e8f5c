// Linear models that learn as they go. Each weight also knows how sure it is, and moves the less the surer it gets: an
// extended Kalman filter with a diagonal covariance. All is in 16 bits, for the sake of vector instructions. Steps that
// are smaller than the last bit are taken at random, as often as their size says.
#pragma once

#include "formats/codec/surface/shorts.h"
#include "formats/codec/surface/tuning.h"

namespace pk::surface {

constexpr int32_t feature_limit = 8 * feature_unit - 1;
constexpr int32_t weight_unit = 2048;

constexpr int16_t as_feature(int32_t value) { return int16_t(clamp(value, -feature_limit, feature_limit)); }

inline void limit_features(int16_t* features, uint32_t count) {
    PK_UNROLLED for (uint32_t i = 0; i < count; i += short_lanes) {
        store_shorts(within(load_shorts(features + i), feature_limit), features + i);
    }
}

// Starts as zeros.
struct Weight {
    int16_t value;
    int16_t sureness;  // the share of its first variance that it has lost, in 32768ths
};

// What one outcome says: the first two derivatives of its log likelihood by a model's total, in 65536ths.
struct Lesson {
    int32_t slope, curvature;

    static Lesson of_bit(bool bit, Probability16 chance) {
        return {bit * unit - int32_t(chance), int32_t(chance * (unit - chance) >> 16)};
    }
};

PK_INLINE int32_t weighted_total(const int16_t* values, const int16_t* features, uint32_t count) {
    Totals totals = {};
    PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i += short_lanes) {
        totals += products(load_shorts(values + i), load_shorts(features + i));
    }
    return total_of(totals) >> 11;
}

PK_INLINE void learn_weights(int16_t* values, int16_t* sureness, const int16_t* features, uint32_t count, Lesson lesson,
                             int32_t variance) {
    constexpr int32_t weight_limit = 8 * weight_unit - 1;
    const auto gain_at = [&](uint32_t i) {  // the feature times the share of variance that is left, in 2048ths
        return high_product(Shorts(load_shorts(sureness + i) ^ INT16_MAX), Shorts(load_shorts(features + i) * 16));
    };
    Totals spreads = {};
    PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i += short_lanes) {
        spreads += products(gain_at(i), load_shorts(features + i));
    }
    const int32_t spread = total_of(spreads);

    const uint32_t damping = 1024 + uint32_t(int64_t(spread >> 8) * (variance * lesson.curvature) >> 29);
    const int32_t rate = int32_t((uint32_t(variance) << 19) / damping);  // in 2^-21
    const Shorts step = all_shorts(clamp(int32_t(int64_t(rate) * lesson.slope >> 22), -INT16_MAX, INT16_MAX));
    const Shorts shrink = all_shorts(clamp(int32_t(int64_t(rate) * lesson.curvature >> 21), 0, INT16_MAX));
    const uint32_t noise = uint32_t(spread + lesson.slope) * 0x9e3779b1u;
    const Shorts coarse_noise = all_shorts(int32_t(noise >> 18)), fine_noise = all_shorts(int32_t(noise >> 22));
    const Shorts surest = all_shorts(tuning::surest);
    PK_FULLY_UNROLLED for (uint32_t i = 0; i < count; i += short_lanes) {
        const Shorts gain = gain_at(i), sure = load_shorts(sureness + i);
        const Shorts value = Shorts(load_shorts(values + i) + shifted_product<15>(gain, step, coarse_noise));
        const Shorts drop = shifted_product<11>(gain, shifted_product<12>(gain, shrink, all_shorts(1024)), fine_noise);
        store_shorts(within(value, weight_limit), values + i);
        store_shorts(Shorts(sure + higher(lower(drop, Shorts(surest - sure)), Shorts{})), sureness + i);
    }
}

// Weights side by side. Each function takes a feature for each, within `feature_limit`.
template <uint32_t count>
struct Weights {
    static_assert(count % 8 == 0 && count <= 56);

    int16_t values[count], sureness[count];

    Weight get(uint32_t i) const { return {values[i], sureness[i]}; }
    void set(uint32_t i, Weight weight) {
        values[i] = weight.value;
        sureness[i] = weight.sureness;
    }

    // Takes the next of `priors`.
    void start_from(const int8_t*& priors, int32_t step) {
        for (int16_t& value : values) value = int16_t(*priors++ * step);
    }

    PK_INLINE int32_t total(const int16_t* features) const {
        return weighted_total(values, features, count);
    }  // in 256ths

    // `variance` is that of each weight at first, in 4096ths, and at most 4096.
    void learn(const int16_t* features, Lesson lesson, int32_t variance) {
        learn_weights(values, sureness, features, count, lesson, variance);
    }
};

}  // namespace pk::surface
