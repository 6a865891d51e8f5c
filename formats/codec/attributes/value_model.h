// A value in the `min` profile is coded bit by bit from the top, so each decision halves a range. Two kinds of evidence
// meet in it: each expert says how much of a bell around its prediction lies in either half, and each context recalls
// its last two values, which speak for their half while they are in the range. The first serves attributes that are
// smooth, and the second those that repeat.
//
// All that needs a look-up is done once for the value. Each bit then takes only arithmetic on lanes.
#pragma once

#include "formats/codec/attributes/recall.h"

namespace pk::attributes {

using surface::all_shorts, surface::load_shorts, surface::short_lanes, surface::Shorts, surface::store_shorts;

// The experts' bells over a range that shrinks. The tail of one beyond a distance d is 1 / (d + scale), so the odds of
// two halves on one side of it are those of d + scale at their far ends.
class Bells {
public:
    static constexpr uint32_t lanes = 8, feature_count = 3 * lanes;

    Bells(const Forecast& forecast, int32_t lowest, int32_t highest) : origin_(forecast.origin) {
        for (uint32_t i = 0; i < expert_count; i++) {
            const Opinion& opinion = forecast.opinions[i];
            middles_[i] = clamp(opinion.middle, -reach, reach);
            scales_[i] = clamp(opinion.scale, 1, reach);
            speaks_[i] = int16_t(opinion.is_silent - 1);
        }
        for (uint32_t i = 0; i < lanes; i++) at_middle_[i] = log_of(scales_[i]);
        measure(lowest, -surface::cell / 2, ends_[0]);
        measure(highest, surface::cell / 2, ends_[1]);
    }

    // For each bell: the odds if its middle is outside the range; else how far the split is from it, and on which side.
    void split_at(int32_t split, int16_t* features) {
        measure(split, -surface::cell / 2, split_);
        for (uint32_t i = 0; i < lanes; i += short_lanes) {
            const Shorts speaks = load_shorts(speaks_ + i), is_upper = load_shorts(split_.is_below + i);
            const Shorts holds = Shorts(load_shorts(ends_[0].is_below + i) & ~load_shorts(ends_[1].is_below + i) & speaks);
            const Shorts odds = Shorts(load_shorts(ends_[0].logs + i) - load_shorts(ends_[1].logs + i));
            const Shorts clearance = Shorts(load_shorts(split_.logs + i) - load_shorts(at_middle_ + i));
            const auto signed_by_side = [&](Shorts size) { return Shorts(((size ^ ~is_upper) - ~is_upper) & holds); };
            store_shorts(Shorts(surface::within(odds, surface::feature_limit) & speaks & ~holds), features + i);
            store_shorts(signed_by_side(surface::within(clearance, surface::feature_limit)), features + lanes + i);
            store_shorts(signed_by_side(all_shorts(tuning::peak_feature)), features + 2 * lanes + i);
        }
    }

    void keep_half(bool upper) { ends_[!upper] = split_; }

private:
    static constexpr Length4 reach = 1 << 22;

    // A place as each bell sees it.
    struct Place {
        int16_t logs[lanes];      // of the distance plus the scale
        int16_t is_below[lanes];  // all ones if it is below the middle
    };

    // As surface::logarithm, but for lanes: the top bits of a float that holds the value exactly.
    static int16_t log_of(int32_t value) { return int16_t((__builtin_bit_cast(int32_t, float(value)) >> 15) - (127 << 8)); }

    void measure(int32_t value, Length4 nudge, Place& place) const {
        const Length4 offset = clamp(surface::offset(origin_, value), -reach, reach) + nudge;
        for (uint32_t i = 0; i < lanes; i++) {
            const Length4 distance = offset - middles_[i];
            place.logs[i] = log_of(absolute(distance) + scales_[i]);
            place.is_below[i] = int16_t(distance >> 31);
        }
    }

    int32_t origin_;
    Length4 middles_[lanes] = {}, scales_[lanes] = {};
    int16_t speaks_[lanes] = {}, at_middle_[lanes];
    Place ends_[2], split_;
};

// The values that the contexts recall.
class Recalled {
public:
    static constexpr uint32_t lanes = 24;

    explicit Recalled(const Recall& recall) {
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < Recall::count; i++) {
            const uint32_t grades[] = {recall.state(i) / 4, recall.state(i) % 4};
            PK_UNROLLED for (uint32_t rank = 0; rank < 2; rank++) {
                const int32_t value = recall.memo(i).values[rank];
                values_[2 * i + rank] = uint32_t(value);
                strengths_[2 * i + rank] = int16_t(recall.is_refuted(value) ? 0 : strength_of(rank, grades));
            }
        }
    }

    // Takes up the next bits, at most 16, of the values that are among the 2^`bits_left` from `low`.
    void load(uint32_t low, uint32_t bits_left) {
        for (uint32_t i = 0; i < lanes; i++) {
            const uint32_t offset = values_[i] - low;
            strengths_[i] = offset >> (bits_left - 1) > 1 ? int16_t(0) : strengths_[i];
            bits_[i] = int16_t(offset << (32 - bits_left) >> 16);
        }
    }

    void speak(int16_t* features) const {
        for (uint32_t i = 0; i < lanes; i += short_lanes) {
            const Shorts is_upper = Shorts(load_shorts(bits_ + i) >> 15);
            store_shorts(Shorts(is_upper - (load_shorts(strengths_ + i) ^ is_upper)), features + i);
        }
    }

    void keep_half(bool upper) {
        for (uint32_t i = 0; i < lanes; i += short_lanes) {
            const Shorts bits = load_shorts(bits_ + i);
            store_shorts(Shorts(load_shorts(strengths_ + i) & ((bits >> 15) ^ all_shorts(upper - 1))), strengths_ + i);
            store_shorts(Shorts(surface::UnsignedShorts(bits) << 1), bits_ + i);
        }
    }

private:
    static int32_t strength_of(uint32_t rank, const uint32_t* grades) {
        if (!grades[rank]) return 0;
        return (grades[!rank] ? rank ? tuning::second_strength : tuning::first_strength : tuning::sole_strength) * (grades[rank] + tuning::grade_base) / (1 + tuning::grade_base);
    }

    uint32_t values_[lanes] = {};
    int16_t strengths_[lanes] = {};  // 0 once a value is out of the range
    int16_t bits_[lanes];
};

// `range` is twice the number of bits in a value, less 1 if its sign is among them.
//
// Each feature has two weights: one by how many bits are left, and one by the column and by its source's record.
template <class Coder>
int32_t code_value(Coder& coder, AttributeHistory& history, const Layer& layer, const Forecast& forecast, const Recall& recall,
                   uint32_t range, int32_t value) {
    uint32_t low = range % 2 ? 0 - (1u << range / 2) : 0, bits_left = (range + 1) / 2;
    if (!bits_left) return 0;
    uint32_t states[value_features] = {};
    Bells bells(forecast, int32_t(low), int32_t(low + (2u << (bits_left - 1)) - 1));
    Recalled recalled(recall);
    for (uint32_t i = 0; i < 2 * Recall::count; i++) states[Bells::feature_count + i] = recall.state(i / 2);
    for (uint32_t i = 0; i < expert_count; i++) {
        states[i] = states[Bells::lanes + i] = forecast.gate_known;
        states[2 * Bells::lanes + i] = forecast.opinions[i].record;
    }
    surface::Weight* const table = history.hashed + (hash(forecast.kind, 0) >> 16) % (AttributeHistory::hashed_count - value_features * 16);
    surface::Weights<value_features> own;
    for (uint32_t i = 0; i < value_features; i++) own.set(i, table[i * 16 + states[i]]);
    int16_t priors[value_features];
    for (uint32_t i = 0; i < value_features; i++) priors[i] = i < 8 ? tuning::odds_prior : i < 16 ? tuning::clearance_prior : i < 24 ? tuning::peak_prior : tuning::recalled_prior;

    bool has_learned = false;
    recalled.load(low, bits_left);
    while (bits_left--) {
        const uint32_t split = low + (1u << bits_left);
        auto& shared = history.value_rows[layer.attribute.semantic][(bits_left > 0) + (bits_left > 1) + (bits_left > 4)];
        int16_t features[value_features];
        bells.split_at(int32_t(split), features);
        recalled.speak(features + Bells::feature_count);
        const Probability16 chance = coder.logistic->squash(own.total(features) + shared.total(features) + surface::weighted_total(priors, features, value_features));
        const bool upper = coder.bit(value >= int32_t(split), chance);
        const surface::Lesson lesson = surface::Lesson::of_bit(upper, chance);
        if (absolute(lesson.slope) > tuning::negligible_error) {
            own.learn(features, lesson, tuning::own_variance);
            shared.learn(features, lesson, tuning::shared_variance);
            has_learned = true;
        }
        if (upper) low = split;
        bells.keep_half(upper);
        recalled.keep_half(upper);
        if (bits_left == 16) recalled.load(low, bits_left);
    }
    for (uint32_t i = 0; i < value_features && has_learned; i++) table[i * 16 + states[i]] = own.get(i);
    return int32_t(low);
}

}  // namespace pk::attributes
