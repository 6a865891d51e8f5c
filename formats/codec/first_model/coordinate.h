// Codes one coordinate under a bell with heavy tails, with peaks on top. The bits are: its side of the middle, then
// steps outwards that grow, then halves of the last step.
#pragma once

#include "formats/codec/first_model/peaks.h"
#include "formats/codec/surface/bell.h"

namespace pk::first_model {

// The mass of `value` and all above it: 1 / (2 + 2t + 2t^2 + t^3) at t scales out, like Student's with 3 degrees.
inline int32_t bell_mass_from(const surface::Bell& bell, int32_t value) {
    const int32_t t = divide((int64_t(value) * cell - cell / 2 - bell.middle) * (unit / 2), bell.scale);
    const int32_t size = clamp(absolute(t), 0, 128 * unit);
    const int64_t divisor = 2 * unit + (int64_t(2 * unit + scaled(2 * unit + size, size)) * size >> 16);
    const int32_t tail = divide(int64_t(bell_mass) << 16, divisor);
    return t < 0 ? bell_mass - tail : tail;
}

// The steps outwards also learn how the true shape differs from the bell in each `context`.
template <class Coder>
surface::Coded code_coordinate(Coder& coder, Weights& weights, uint32_t context, const surface::Bell& bell,
                               const Peaks& peaks, int32_t value) {
    context = context * 8 + uint32_t(clamp(logarithm(bell.scale) >> 8, 0, 6));
    // The value is from ends[0] to ends[1] - 1, and `masses` are those from each end up.
    int64_t ends[2] = {INT32_MIN, int64_t(INT32_MAX) + 1};
    int64_t masses[2] = {bell_mass + peaks.mass_from(INT32_MIN), 0};
    int64_t step = larger((bell.scale + cell / 2) >> 4, 1);
    for (uint32_t node = 0; ends[1] - ends[0] > 1; node++) {
        const int64_t half = (ends[1] - ends[0]) >> 1;
        const bool is_outward = node > 0 && half > step;
        const bool is_above = ends[0] > 0;
        const int32_t split = int32_t(node == 0     ? 1
                                      : !is_outward ? ends[0] + half
                                      : is_above    ? ends[0] + step
                                                    : ends[1] - step);
        const int64_t mass = bell_mass_from(bell, split) + peaks.mass_from(split);
        const int32_t chance = clamp(divide((mass - masses[1] + 1) * unit, masses[0] - masses[1] + 2), 8, unit - 8);
        bool is_upper = value >= split;
        if (is_outward) {
            const Logit8 logit = coder.logistic->stretch(Probability16(is_above ? chance : unit - chance));
            Sum sum = weights.sum(step_row, tuning::step_variance);
            sum.add(logit / 4);
            sum.add_context(hash(context, node));
            is_upper = sum.code(coder, is_upper == is_above, logit) == is_above;
        } else {
            is_upper = coder.bit(is_upper, Probability16(chance));
        }
        if (node > 2 && is_outward) step *= 2;
        ends[!is_upper] = split;
        masses[!is_upper] = mass;
    }
    value = int32_t(ends[0]);
    const int64_t peak = peaks.mass_from(value) - peaks.mass_from(wrapping_sum(value, 1));
    return {value, clamp(divide(peak * unit, masses[0] - masses[1]), 0, unit)};
}

}  // namespace pk::first_model
