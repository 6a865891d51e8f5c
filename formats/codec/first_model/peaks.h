// Artists repeat themselves, so some values of a coordinate are far likelier than those beside them. Experts vote for
// such values, and a log-linear model turns the votes into a peak of probability on each.
#pragma once

#include "formats/codec/first_model/weights.h"

namespace pk::first_model {

constexpr int32_t bell_mass = greatest;  // of the whole bell under the peaks

// A vote names a place, as an offset like the bell's mean. A value counts cells from that mean. Starts as zeroed
// memory.
class Peaks {
public:
    static constexpr uint32_t first_expert = 3;  // after the features of the bell, and of a value's place under it

    void start(Weights& weights, uint32_t row, Length4 scale, Length4 mean) {
        weights_ = &weights.rows[(row + 1) * row_size];
        scale_ = scale;
        log_scale_ = logarithm(scale);
        base_ = (mean & -cell) - cell / 2;
        peak_count_ = term_count_ = 0;
    }

    // An expert's first vote for a value counts for the feature `expert`. Each vote adds its strength to the next one.
    void vote(uint32_t expert, Length4 place, int32_t strength) {
        const int32_t value = (place - base_) >> 4;
        const Length4 away = absolute(place - base_);
        if (away >> tuning::peak_reach_bits > scale_ || term_count_ > term_capacity - 5) return;
        uint32_t& index = indices_[uint32_t(value) % index_count];
        if (index >= peak_count_ || peaks_[index].value != value) {
            index = peak_count_++;
            peaks_[index] = {value};
            add(index, 0, feature_unit);
            add(index, 1, log_scale_ / 2 - 5 * feature_unit);
            add(index, 2, logarithm(away + 2 * scale_) - log_scale_ - feature_unit);
        }
        Peak& peak = peaks_[index];
        if (peak.expert != expert) {
            peak.expert = expert;
            peak.votes = 0;
            add(index, expert, feature_unit);
        }
        if (strength && peak.votes < 8) add(index, expert + 1, strength / ++peak.votes);
    }

    void vote_both_ways(uint32_t expert, Length4 anchor, Length4 step, int32_t strength) {
        vote(expert, anchor - step, strength);
        if (step) vote(expert, anchor + step, strength);
    }

    // The next expert speaks for the values on either side, which rounding could have made of this one.
    void vote_around(uint32_t expert, Length4 place) {
        vote(expert, place, 0);
        vote_both_ways(expert + 1, place, cell, 0);
    }

    // Ends the voting.
    void weigh() {
        for (uint32_t i = 0; i < count(); i++) peaks_[i].mass = exponential((peaks_[i].mass >> 8) + (10 << 8));
    }

    // Of the peaks from `low` up, in the unit of bell_mass.
    int64_t mass_from(int32_t low) const {
        int64_t sum = 0;
        for (uint32_t i = 0; i < count(); i++) sum += peaks_[i].mass & -int32_t(peaks_[i].value >= low);
        return sum * mass_unit;
    }

    // `share` is how much of the true value's probability was its peak's.
    void learn(int32_t value, int32_t share) {
        if (!count()) return;
        const int64_t total = mass_from(INT32_MIN) + bell_mass;
        for (uint32_t i = 0; i < count(); i++) {
            Peak& peak = peaks_[i];
            peak.mass = (peak.value == value ? share : 0) - divide(int64_t(peak.mass) * mass_unit * unit, total);
        }
        int64_t slopes[row_size] = {};
        for (uint32_t i = 0; i < term_count_; i++)
            slopes[terms_[i].feature] += int64_t(peaks_[terms_[i].peak].mass) * terms_[i].size;
        Sum sum(weights_, nullptr, 0, tuning::peak_variance, tuning::least_variance);
        for (const int64_t slope : slopes) sum.add(int32_t(slope / unit));
        sum.learn(unit, unit / 2);
    }

private:
    static constexpr uint32_t term_capacity = 4096, index_count = 4096;
    static constexpr int32_t mass_unit = 1024;

    struct Peak {
        int32_t value;
        int32_t mass;     // its logarithm during the voting, and its surprise during the learning
        uint32_t expert;  // the last to vote for it
        int32_t votes;    // by that expert
    };
    struct Term {
        uint32_t peak, feature;
        int32_t size;
    };

    uint32_t count() const { return built<MeshStage::dictionaries> ? peak_count_ : 0; }

    void add(uint32_t peak, uint32_t feature, int32_t size) {
        terms_[term_count_++] = {peak, feature, size};
        peaks_[peak].mass += (weights_[feature].value >> 8) * size;
    }

    Weight* weights_;
    Length4 scale_, base_;
    Log8 log_scale_;
    uint32_t peak_count_, term_count_;
    uint32_t indices_[index_count];  // of the peaks, by value; stale ones do no harm
    Peak peaks_[term_capacity / 4];
    Term terms_[term_capacity];
};

}  // namespace pk::first_model
