// A value in the `min` profile is coded bit by bit from the top, so each decision halves a range. Two kinds of evidence
// meet in it: each expert says how much of a bell around its prediction lies in either half, and each context recalls
// which half its values were in before. The first serves attributes that are smooth, and the second those that repeat.
#pragma once

#include "formats/codec/attributes/experts.h"

namespace pk::attributes {

// An expert's opinion of one value: a bell with heavy tails.
struct Opinion {
    static constexpr int32_t half_mass = surface::greatest;

    Length4 middle, scale;
    uint32_t record;       // whether the expert was exact of late
    int32_t below, above;  // the mass from the middle to each end of the range; both 0 for no opinion
    int32_t at_split;

    void split_at(Length4 place) {
        const Length4 distance = place - middle;
        at_split = clamp(divide(int64_t(distance) * half_mass, absolute(distance) + scale), below, above);
    }
    bool holds_middle() const { return below <= 0 && above > 0; }
};

// All that is known about a value.
struct Forecast {
    static constexpr uint32_t context_count = 10;

    Question question;
    uint32_t column_context;
    uint32_t gate_known;
    int32_t origin;  // what the opinions are relative to
    Opinion opinions[expert_count];
    uint32_t contexts[context_count];
};

// `range` is twice the number of bits in a value, less 1 if its sign is among them.
template <class Coder>
int32_t code_value(Coder& coder, const Layer& layer, Forecast& forecast, uint32_t range, int32_t value) {
    uint32_t low = range % 2 ? 0 - (1u << range / 2) : 0;
    for (uint32_t bits_left = (range + 1) / 2; bits_left--;) {
        const uint32_t split = low + (1u << bits_left);
        const uint32_t depth = (bits_left > 0) + (bits_left > 1) + (bits_left > 4);
        Decision decision(*coder.attribute_history, layer, forecast.question, forecast.column_context);
        for (Opinion& opinion : forecast.opinions) {
            opinion.split_at(surface::offset(forecast.origin, int32_t(split)) - surface::cell / 2);
            const Logit8 logit =
                Decision::odds(opinion.above - opinion.at_split + 1, opinion.at_split - opinion.below + 1);
            const int32_t peak = !opinion.holds_middle() ? 0 : opinion.at_split > 0 ? -feature_unit : feature_unit;
            decision.add_context(opinion.record * 4 + depth, peak, tuning::peak_variance);
            decision.add_evidence(logit, tuning::expert_prior, forecast.gate_known * 2 + !peak,
                                  tuning::expert_variance);
        }
        decision.add_tallies(forecast.contexts, Forecast::context_count, split, depth);
        const bool upper = decision.code(coder, value >= int32_t(split));
        if (upper) low = split;
        for (Opinion& opinion : forecast.opinions) (upper ? opinion.below : opinion.above) = opinion.at_split;
    }
    return int32_t(low);
}

}  // namespace pk::attributes
