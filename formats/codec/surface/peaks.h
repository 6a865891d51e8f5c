// Artists repeat themselves, so some values of a coordinate are far likelier than those beside them. Experts vote for
// such values, and a log-linear model turns the votes into a peak of probability on each.
#pragma once

#include "formats/codec/surface/weights.h"

namespace pk::surface {

constexpr int32_t smooth_mass = greatest;  // of the bell under the peaks

// Values are in cells from the middle of the bell. Starts as zeroed memory.
class Peaks {
public:
    static constexpr uint32_t first_expert = 3;  // after the features of a value's place under the bell

    void start(Weights& weights, uint32_t row, Length4 scale, Length4 mean) {
        base_ = (mean & ~15) - cell / 2;
        weights_ = &weights;
        row_ = row;
        scale_ = scale;
        peak_count_ = term_count_ = 0;
    }

    // An expert's first vote for a value counts for the feature `expert`. Each adds its strength to the next feature,
    // and less each time.
    void vote(uint32_t expert, Length4 place, int32_t strength) {
        place -= base_;
        const int32_t value = place >> 4;
        const Length4 away = absolute(place);
        if (away >> 6 > scale_ || term_count_ > term_capacity - 8) return;
        uint32_t& index = places_[uint32_t(value) % place_count];
        if (index >= peak_count_ || peaks_[index].value != value) {
            index = peak_count_++;
            peaks_[index] = {value};
            const Log8 log_scale = logarithm(scale_);
            add(index, 0, feature_unit);
            add(index, 1, (log_scale - 2560) / 2);
            add(index, 2, logarithm(away + 2 * scale_) - log_scale - 256);
        }
        Peak& peak = peaks_[index];
        if (peak.expert != expert) {
            peak.expert = expert;
            peak.votes = 0;
            add(index, expert, feature_unit);
        }
        if (strength) add(index, expert + 1, strength / ++peak.votes);
    }

    void vote_both_ways(uint32_t expert, Length4 anchor, Length4 step, int32_t strength) {
        vote(expert, anchor - step, strength);
        vote(expert, anchor + step, strength);
    }

    // The next expert speaks for the values on either side, which rounding could have made of this one.
    void vote_around(uint32_t expert, Length4 place) {
        vote(expert, place, 0);
        vote_both_ways(expert + 1, place, cell, 0);
    }

    // Of the peaks from `low` up.
    int64_t mass_from(int32_t low) const {
        int64_t sum = 0;
        for (uint32_t i = 0; built<MeshStage::dictionaries> && i < peak_count_; i++)
            sum += peaks_[i].value >= low ? mass_of(i) : 0;
        return sum * 1024;
    }

    // `share` is how much of the true value's probability was its peak's.
    void learn(int32_t value, int32_t share) {
        if (!built<MeshStage::dictionaries> || !peak_count_) return;
        const int64_t total = mass_from(INT32_MIN) + smooth_mass;
        for (uint32_t i = 0; i < peak_count_; i++) {
            peaks_[i].score = (peaks_[i].value == value ? share : 0) - divide(int64_t(mass_of(i)) << 26, total);
        }
        int32_t slopes[row_size] = {};
        for (uint32_t i = 0; i < term_count_; i++)
            slopes[terms_[i].feature] += peaks_[terms_[i].peak].score * terms_[i].size;
        Sum sum = weights_->sum(row_, tuning::peak_variance);
        for (const int32_t slope : slopes) sum.add(slope / unit);
        sum.learn(unit, unit / 2);
    }

private:
    static constexpr uint32_t term_capacity = 4096, place_count = 4096;

    struct Peak {
        int32_t value;
        int32_t score;
        uint32_t expert;  // the last to vote
        int32_t votes;
    };
    struct Term {
        uint32_t peak, feature;
        int32_t size;
    };

    void add(uint32_t peak, uint32_t feature, int32_t size) {
        terms_[term_count_++] = {peak, feature, size};
        peaks_[peak].score += (weights_->rows[row_ * row_size + feature].value >> 8) * size;
    }
    int32_t mass_of(uint32_t peak) const { return exponential((peaks_[peak].score >> 8) + (10 << 8)); }

    Weights* weights_;
    uint32_t row_;
    Length4 scale_, base_;
    uint32_t peak_count_, term_count_;
    uint32_t places_[place_count];
    Peak peaks_[term_capacity / 4];
    Term terms_[term_capacity];
};

}  // namespace pk::surface
