// The experts' bells over a range of values that is halved again and again.
//
// A bell's tail beyond a distance d is 1 / (d + scale). So the odds of two halves on one side of its middle are those
// of d + scale at their far ends, and no division is needed.
#pragma once

#include "formats/codec/attributes/forecast.h"
#include "formats/codec/surface/learner.h"

namespace pk::attributes {

using surface::all_shorts, surface::load_shorts, surface::short_lanes, surface::Shorts, surface::store_shorts;

class Bells {
public:
    static constexpr uint32_t lanes = 8, feature_count = 3 * lanes;

    Bells(const Forecast& forecast, int32_t lowest, int32_t highest) : origin_(forecast.origin) {
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < expert_count; i++) {
            const Opinion& opinion = forecast.opinions[i];
            middles_[i] = clamp(opinion.middle, -reach, reach);
            scales_[i] = opinion.scale;
            speaks_[i] = int16_t(opinion.is_silent - 1);
            at_middle_[i] = int16_t(surface::logarithm(opinion.scale));
        }
        measure(lowest, -surface::cell / 2, ends_[0]);
        measure(highest, surface::cell / 2, ends_[1]);
    }

    // Three features of each bell: the odds, if its middle is outside the range; and otherwise how far the middle is
    // from the split, and on which side.
    void split_at(int32_t split, int16_t* features) {
        measure(split, -surface::cell / 2, split_);
        for (uint32_t i = 0; i < lanes; i += short_lanes) {
            const auto lane = [i](const int16_t* from) { return load_shorts(from + i); };
            const Shorts holds = Shorts(lane(ends_[0].is_below) & ~lane(ends_[1].is_below) & lane(speaks_));
            const Shorts is_lower = Shorts(~lane(split_.is_below));
            const auto by_side = [&](Shorts size) { return Shorts(((size ^ is_lower) - is_lower) & holds); };
            const Shorts odds = within_limit(Shorts(lane(ends_[0].logs) - lane(ends_[1].logs)));
            store_shorts(Shorts(odds & lane(speaks_) & ~holds), features + i);
            store_shorts(by_side(within_limit(Shorts(lane(split_.logs) - lane(at_middle_)))), features + lanes + i);
            store_shorts(by_side(all_shorts(tuning::side_feature)), features + 2 * lanes + i);
        }
    }

    void keep_half(bool upper) { ends_[!upper] = split_; }

private:
    static constexpr Length4 reach = 1 << 25;

    // A place as each bell sees it.
    struct Place {
        int16_t logs[lanes];      // of the distance plus the scale
        int16_t is_below[lanes];  // all ones if it is below the middle
    };

    static Shorts within_limit(Shorts features) { return surface::within(features, surface::feature_limit); }

    void measure(int32_t value, Length4 nudge, Place& place) const {
        const Length4 offset = surface::offset(origin_, value) + nudge;
        for (uint32_t i = 0; i < lanes; i++) {
            const Length4 distance = offset - middles_[i];
            place.logs[i] = int16_t(surface::lane_logarithm(absolute(distance) + scales_[i]));
            place.is_below[i] = int16_t(distance >> 31);
        }
    }

    int32_t origin_;
    Length4 middles_[lanes] = {}, scales_[lanes] = {};
    int16_t speaks_[lanes] = {}, at_middle_[lanes] = {};
    Place ends_[2], split_;
};

}  // namespace pk::attributes
