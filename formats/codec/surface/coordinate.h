// Codes one coordinate under a bell with heavy tails, with peaks on top. The bits are: whether it is the highest peak,
// if that is likely; its side of the middle; steps outwards that grow; and halves of the last step.
#pragma once

#include "formats/codec/surface/bell.h"
#include "formats/codec/surface/peaks.h"

namespace pk::surface {

// How the true odds of one step outwards differ from the bell's. Starts as zeros.
struct StepBias {
    int16_t logit;  // in 4096ths
    int16_t count;

    template <class Coder>
    bool code(Coder& coder, bool goes_on, Probability16 by_bell) {
        const Probability16 chance = coder.logistic->squash(coder.logistic->stretch(by_bell) + (logit >> 4));
        goes_on = coder.bit(goes_on, chance);
        count = int16_t(count + (count < tuning::step_memory));
        const int32_t change = (goes_on * unit - int32_t(chance)) / (tuning::step_inertia + count * 3);
        logit = int16_t(clamp(logit + change, -20000, 20000));
        return goes_on;
    }
};

// By the kind of vertex and the axis, by the bell's scale, and by the step.
struct StepBiases {
    static constexpr int32_t scale_count = 7;
    static constexpr uint32_t step_count = 6;

    StepBias of[peak_rows - scale_rows][scale_count][step_count];
};

// The mass of a bell beyond a distance: 1 / (2 + 2t + 2t^2 + t^3) at 2t scales out, like Student's with 3 degrees.
class Tail {
public:
    explicit Tail(Length4 scale) : zoom_((1u << 31) / uint32_t(scale)) {}

    PK_INLINE int32_t beyond(int64_t distance) const {
        constexpr uint32_t one = 1 << 16, farthest = 128 * one;
        const uint64_t scales = uint64_t(distance < INT32_MAX ? distance : INT32_MAX) * zoom_ >> 16;
        const uint64_t t = scales < farthest ? scales : farthest;
        const uint64_t divisor = 2 * (one + t) + (((2 * one + t) * t >> 16) * t >> 16);
        return int32_t(quotient(uint64_t{bell_mass} * one, divisor));
    }

private:
    uint32_t zoom_;
};

PK_INLINE Probability16 chance_of(int64_t part, int64_t whole) {
    const uint64_t share = quotient(uint64_t(part < 0 ? 0 : part) * unit + unit, uint64_t(whole < 0 ? 0 : whole) + 2);
    return share < 8 ? 8 : share > unit - 8 ? unit - 8 : Probability16(share);
}

// A value counts cells from the bell's middle. Those from 1 up are on its upper side, and the rest on its lower.
class CoordinateCoder {
public:
    CoordinateCoder(const Bell& bell, const Peaks& peaks) : bell_(bell), peaks_(peaks), tail_(bell.scale) {}

    template <class Coder>
    PK_INLINE Coded code(Coder& coder, StepBias* steps, int32_t value) {
        const int64_t total = bell_mass + peaks_.total_mass();
        if (peaks_.total_mass() && peaks_.top_mass() * tuning::top_share > total * 4) {
            const int32_t top = peaks_.top_value();
            const int64_t mass = peaks_.top_mass() + bell_from(top) - bell_from(top + 1);
            if (coder.bit(value == top, chance_of(mass, total))) return {top, divide(peaks_.top_mass() * unit, mass)};
            ruled_out_ = top;
            ruled_out_mass_ = mass;
        }
        code_side(coder, value >= 1, total - ruled_out_mass_);
        const uint32_t depth = uint32_t(value ^ flip_) - 1 - 2 * uint32_t(flip_);
        uint32_t step = uint32_t(larger((bell_.scale * tuning::first_step + 2 * cell) >> 6, 1));
        for (uint32_t node = 0; (outer_.depth - inner_.depth) / 2 > step; node++) {
            const End split = end_at(inner_.depth + step);
            StepBias& bias = steps[node < StepBiases::step_count ? node : StepBiases::step_count - 1];
            if (!bias.code(coder, depth >= split.depth, chance_beyond(split))) {
                outer_ = split;
                break;
            }
            inner_ = split;
            if (node > 1) step *= 2;
        }
        const uint32_t flat_width = uint32_t(bell_.scale) / cell / 2;
        while (outer_.depth - inner_.depth > 1) {
            if (outer_.depth - inner_.depth < flat_width && inner_.of_peaks == outer_.of_peaks)
                return {threshold_of(code_evenly(coder, depth)) ^ flip_, 0};
            const End split = end_at(inner_.depth + (outer_.depth - inner_.depth) / 2);
            keep(coder.bit(depth >= split.depth, chance_beyond(split)), split);
        }
        const int64_t peak = inner_.of_peaks - outer_.of_peaks;
        return {threshold_of(inner_.depth) ^ flip_,
                peak ? clamp(divide(peak * unit, inner_.mass - outer_.mass), 0, unit) : 0};
    }

private:
    // An end of the range that the value is in. A depth counts cells outwards from the first of the value's side.
    struct End {
        uint32_t depth;
        int64_t mass, of_peaks;  // from there outwards
    };

    // A value is at a depth, or further out, if it is at least this after the flip.
    int32_t threshold_of(uint32_t depth) const { return int32_t(depth + 1 + 2 * uint32_t(flip_)); }

    PK_INLINE int32_t bell_from(int32_t value) const {
        const Length4 edge = value * cell - cell / 2 - bell_.middle;
        const int32_t is_below = edge >> 31;
        return (tail_.beyond(absolute(edge)) ^ is_below) + (is_below & (bell_mass + 1));
    }

    template <class Coder>
    PK_INLINE void code_side(Coder& coder, bool is_upper, int64_t total) {
        const int64_t of_peaks = peaks_.mass_from(1, 0);
        const int64_t mass = bell_from(1) + of_peaks - (ruled_out_ >= 1 ? ruled_out_mass_ : 0);
        flip_ = int32_t(coder.bit(is_upper, chance_of(mass, total))) - 1;
        inner_ = {0, (mass ^ flip_) + ((total + 1) & flip_), (of_peaks ^ flip_) + ((peaks_.total_mass() + 1) & flip_)};
        first_edge_ = ((cell / 2 - bell_.middle) ^ flip_) - flip_;
    }

    PK_INLINE End end_at(uint32_t depth) const {
        End end = {depth, tail_.beyond(int64_t(depth) * cell + first_edge_), outer_.of_peaks};
        if (inner_.of_peaks != outer_.of_peaks) end.of_peaks = peaks_.mass_from(threshold_of(depth), flip_);
        end.mass += end.of_peaks - ((ruled_out_ ^ flip_) >= threshold_of(depth) ? ruled_out_mass_ : 0);
        return end;
    }

    PK_INLINE Probability16 chance_beyond(const End& split) const {
        return chance_of(split.mass - outer_.mass, inner_.mass - outer_.mass);
    }

    // The rest of a range over which the bell is all but flat.
    template <class Coder>
    uint32_t code_evenly(Coder& coder, uint32_t depth) const {
        uint32_t low = inner_.depth;
        for (uint32_t width = outer_.depth - low; width > 1;) {
            const uint32_t half = width / 2, odd = width % 2;
            const uint32_t is_beyond = coder.bit(depth >= low + half, unit / 2 + odd * (unit / 2) / width);
            low += is_beyond * half;
            width = half + (is_beyond & odd);
        }
        return low;
    }

    // Without a branch, which could not be foreseen.
    PK_INLINE void keep(uint32_t is_beyond, const End& split) {
        const auto move_end = [&](End& end, int64_t mask) {
            end.depth ^= (end.depth ^ split.depth) & uint32_t(mask);
            end.mass ^= (end.mass ^ split.mass) & mask;
            end.of_peaks ^= (end.of_peaks ^ split.of_peaks) & mask;
        };
        move_end(inner_, -int64_t(is_beyond));
        move_end(outer_, int64_t(is_beyond) - 1);
    }

    const Bell& bell_;
    const Peaks& peaks_;
    Tail tail_;
    int32_t ruled_out_ = 0;  // the highest peak, once it is known not to be the value
    int64_t ruled_out_mass_ = 0;
    int32_t flip_ = 0;  // all ones on the lower side
    Length4 first_edge_ = 0;
    End inner_ = {}, outer_ = {(1u << 31) + 1, 0, 0};
};

template <class Coder>
Coded code_coordinate(Coder& coder, StepBiases& biases, uint32_t context, const Bell& bell, const Peaks& peaks,
                      int32_t value) {
    StepBias* const steps = biases.of[context][clamp(logarithm(bell.scale) >> 8, 0, StepBiases::scale_count - 1)];
    return CoordinateCoder(bell, peaks).code(coder, steps, value);
}

}  // namespace pk::surface
