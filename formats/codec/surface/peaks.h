// Artists repeat themselves, so some values of a coordinate are far likelier than those beside them. Experts vote for
// such values, and a log-linear model turns the votes into a peak of probability on each.
#pragma once

#include "formats/codec/surface/weights.h"

namespace pk::surface {

constexpr int32_t bell_mass = greatest;  // of the whole bell under the peaks

// A vote names a place, as an offset like the bell's mean. A value counts cells from that mean. Starts as zeroed
// memory.
class Peaks {
public:
    static constexpr uint32_t first_expert = 3;  // after the features of the bell, and of a value's place under it

    void start(SurfaceWeights& weights, uint32_t row, Length4 scale, Length4 mean) {
        weights_ = &weights.rows[row];
        scale_ = scale;
        base_ = (mean & -cell) - cell / 2;
        reach_ = reach_of(tuning::peak_reach);
        count_ = 0;
        total_ = 0;
    }

    // The greatest value that is within so many quarters of the bell's scale, or a little more.
    int32_t reach_of(int32_t quarters) const { return (scale_ >> 2) * quarters / cell + tuning::least_reach; }
    int32_t value_at(Length4 place) const { return (place - base_) >> 4; }
    static bool is_within(int32_t value, int32_t reach) { return uint32_t(value + reach) <= uint32_t(2 * reach); }

    // The features of the peak at a value, which is made if need be. There is no branch to foresee.
    int16_t* features_at(int32_t value) {
        uint8_t& index = indices_[uint32_t(value) % index_count];
        const bool is_new = (index >= count_) | (values_[index] != value);
        index = uint8_t(is_new ? count_ : index);
        values_[index] = value;
        count_ += is_new & (count_ < capacity);
        return features_[index];
    }

    // Each vote adds to a feature less than the one before did.
    static void strengthen(int16_t& feature, int32_t strength) {
        feature = int16_t(feature + (strength * (tuning::strongest - feature) >> 10));
    }

    void vote(uint32_t expert, Length4 place) {
        const int32_t value = value_at(place);
        if (is_within(value, reach_)) features_at(value)[expert] = feature_unit;
    }

    // The next expert speaks for the values on either side, which rounding could have made of this one.
    void vote_around(uint32_t expert, Length4 place) {
        const int32_t value = value_at(place);
        if (!is_within(value, reach_)) return;
        for (int32_t step = -1; step < 2; step++) features_at(value + step)[expert + (step & 1)] = feature_unit;
    }

    // Ends the voting.
    void weigh() {
        const Log8 log_scale = logarithm(scale_);
        const int16_t* const weights = weights_->values;
        scale_feature_ = as_feature(log_scale / 2 - 5 * feature_unit);
        const int32_t shared = weights[0] * feature_unit + weights[1] * scale_feature_;
        int32_t top_mass = 0;
        for (uint32_t i = 0; i < count_; i++) {
            const Log8 away = logarithm(absolute(values_[i] * cell + cell / 2) + 2 * scale_) - log_scale - feature_unit;
            const int32_t logit = weights_->total(features_[i]) + ((shared + weights[2] * away) >> 11);
            const int32_t mass = masses_[i] = exponential(clamp(logit + (10 << 8), 0, 23 << 8));
            features_[i][2] = as_feature(away);
            total_ += mass;
            top_ = mass > top_mass ? i : top_;
            top_mass = larger(top_mass, mass);
        }
        for (uint32_t i = 0; i < 4; i++) masses_[count_ + i] = 0;
    }

    // Masses are in the unit of bell_mass.
    int64_t total_mass() const { return built<MeshStage::dictionaries> ? int64_t(total_) * mass_unit : 0; }
    int32_t top_value() const { return values_[top_]; }
    int64_t top_mass() const { return int64_t(masses_[top_]) * mass_unit; }

    // Of the peaks whose values, XOR `flip`, are from `low` up.
    int64_t mass_from(int32_t low, int32_t flip) const {
        if (!total_mass()) return 0;
        int32_t sums[4] = {};
        for (size_t first = 0; first < count_; first += 4) {
            for (size_t i = 0; i < 4; i++) sums[i] += masses_[first + i] & -int32_t((values_[first + i] ^ flip) >= low);
        }
        return int64_t(sums[0] + sums[1] + sums[2] + sums[3]) * mass_unit;
    }

    // `share` is how much of the true value's probability was its peak's. It also clears the features.
    void learn(int32_t value, int32_t share) {
        if (!total_mass()) return;
        const uint32_t scaling = (1u << 31) / uint32_t((total_ >> 8) + (bell_mass / mass_unit >> 8));
        int16_t slopes[row_size] = {};
        int32_t surprises = 0;
        for (uint32_t peak = 0; peak < count_; peak++) {
            const int32_t surprise =
                (values_[peak] == value ? share : 0) - int32_t(uint64_t(masses_[peak]) * scaling >> 23);
            const Shorts factor = all_shorts(surprise >> 2);
            surprises += surprise;
            PK_UNROLLED for (uint32_t i = 0; i < row_size; i += short_lanes) {
                const Shorts term = high_product(Shorts(load_shorts(features_[peak] + i) * 16), factor);
                store_shorts(Shorts(load_shorts(slopes + i) + term - (term >> 15)), slopes + i);
                store_shorts(Shorts{}, features_[peak] + i);
            }
        }
        for (int16_t& slope : slopes) slope = int16_t((slope + 2) >> 2);
        slopes[0] = int16_t(surprises / 256);
        slopes[1] = int16_t(surprises / 256 * scale_feature_ / feature_unit);
        limit_features(slopes, row_size);
        weights_->learn(slopes, {unit, unit / 2}, tuning::peak_variance);
    }

private:
    static constexpr uint32_t capacity = 96, index_count = 2048;  // votes for further peaks go to a spare one
    static constexpr int32_t mass_unit = 1024;

    Weights<row_size>* weights_;
    Length4 scale_, base_;
    int32_t reach_, scale_feature_, total_;
    uint32_t count_, top_;
    uint8_t indices_[index_count];  // of the peaks, by value; stale ones do no harm
    int32_t values_[capacity + 4], masses_[capacity + 4];
    int16_t features_[capacity + 1][row_size];
};

}  // namespace pk::surface
