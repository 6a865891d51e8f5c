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
        logit = int16_t(clamp(logit + (goes_on * unit - int32_t(chance)) / (tuning::step_inertia + count * 3), -20000, 20000));
        return goes_on;
    }
};

// By the kind of vertex and the axis, by the bell's scale, and by the step.
struct StepBiases {
    static constexpr int32_t scale_count = 7;
    static constexpr uint32_t step_count = 6;

    StepBias of[peak_rows - scale_rows][scale_count][step_count];
};

// The mass of a value and all above it under a bell: 1 / (2 + 2t + 2t^2 + t^3) at t scales out, like Student's with 3
// degrees.
class BellMass {
public:
    explicit BellMass(const Bell& bell) : edge_(bell.middle + cell / 2), zoom_((1u << 31) / uint32_t(bell.scale)) {}

    int32_t from(int32_t value) const {
        const int64_t away = int64_t(clamp(value, -(1 << 26), 1 << 26)) * cell - edge_;
        const uint64_t scales = uint64_t(away < 0 ? -away : away) * zoom_ >> 20;  // in 4096ths
        const uint32_t t = scales < 128 << 12 ? uint32_t(scales) : 128 << 12;
        const uint64_t divisor = (2 << 12) + (((2 << 12) + (uint64_t((2 << 12) + t) * t >> 12)) * t >> 12);
        const int32_t tail = divide(int64_t(bell_mass) << 12, int64_t(divisor));
        return away < 0 ? bell_mass - tail : tail;
    }

private:
    Length4 edge_;
    uint32_t zoom_;
};

inline Probability16 chance_of(int64_t part, int64_t whole) {
    return Probability16(clamp(divide((part + 1) * unit, whole + 2), 8, unit - 8));
}

template <class Coder>
Coded code_coordinate(Coder& coder, StepBiases& biases, uint32_t context, const Bell& bell, const Peaks& peaks,
                      int32_t value) {
    const BellMass under_bell(bell);
    // The value is from ends[0] to ends[1] - 1. The masses are those from each end up.
    int64_t ends[2] = {INT32_MIN, int64_t(INT32_MAX) + 1};
    int64_t of_bell[2] = {bell_mass, 0}, of_peaks[2] = {peaks.total_mass(), 0};
    int32_t ruled_out = INT32_MIN;
    int64_t ruled_out_mass = 0;
    if (of_peaks[0] && peaks.top_mass() * tuning::top_share > (bell_mass + of_peaks[0]) * 4) {
        const int32_t top = peaks.top_value();
        const int64_t mass = peaks.top_mass() + under_bell.from(top) - under_bell.from(top + 1);
        if (coder.bit(value == top, chance_of(mass, bell_mass + of_peaks[0])))
            return {top, divide(peaks.top_mass() * unit, mass)};
        ruled_out = top;
        ruled_out_mass = mass;
    }

    StepBias* const steps = biases.of[context][clamp(logarithm(bell.scale) >> 8, 0, StepBiases::scale_count - 1)];
    int64_t masses[2] = {bell_mass + of_peaks[0] - ruled_out_mass, 0};
    // Returns the chance that the value is at `split` or above, and notes the masses there.
    int64_t mass = 0, peak_mass = 0;
    const auto chance_from = [&](int64_t split) {
        peak_mass = of_peaks[0] == of_peaks[1] ? of_peaks[0] : peaks.mass_from(int32_t(split));
        mass = under_bell.from(int32_t(split)) + peak_mass - (ruled_out >= split ? ruled_out_mass : 0);
        return chance_of(mass - masses[1], masses[0] - masses[1]);
    };
    const auto keep = [&](bool is_upper, int64_t split) {
        ends[!is_upper] = split;
        masses[!is_upper] = mass;
        of_peaks[!is_upper] = peak_mass;
    };

    const bool is_above = coder.bit(value >= 1, chance_from(1));
    keep(is_above, 1);
    int64_t step = larger((bell.scale * tuning::first_step + 2 * cell) >> 6, 1);
    for (uint32_t node = 0; (ends[1] - ends[0]) >> 1 > step; node++) {
        const int64_t split = is_above ? ends[0] + step : ends[1] - step;
        const Probability16 chance = chance_from(split);
        StepBias& bias = steps[node < StepBiases::step_count ? node : StepBiases::step_count - 1];
        const bool goes_on = bias.code(coder, (value >= split) == is_above, is_above ? chance : unit - chance);
        keep(goes_on == is_above, split);
        if (node > 1 && goes_on) step *= 2;
    }
    while (ends[1] - ends[0] > 1) {
        const int64_t split = ends[0] + ((ends[1] - ends[0]) >> 1);
        keep(coder.bit(value >= split, chance_from(split)), split);
    }
    const int64_t peak = of_peaks[0] - of_peaks[1];
    return {int32_t(ends[0]), peak ? clamp(divide(peak * unit, masses[0] - masses[1]), 0, unit) : 0};
}

}  // namespace pk::surface
