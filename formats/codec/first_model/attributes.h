// The first model's values and seams. A value is coded bit by bit from the top. Each expert says how much of its bell
// lies in either half, and each context has a tally for each split.
#pragma once

#include "formats/codec/attributes/forecast.h"
#include "formats/codec/first_model/decision.h"

namespace pk::first_model {

// What is left of an opinion's bell.
struct Masses {
    static constexpr int32_t half = greatest;

    int32_t below, above;  // from the middle to each end of the range; both 0 for no opinion
    int32_t at_split;

    void split_at(Length4 distance, Length4 scale) {
        at_split = clamp(divide(int64_t(distance) * half, absolute(distance) + scale), below, above);
    }
    bool holds_middle() const { return below <= 0 && above > 0; }
};

template <class Coder>
int32_t code_value(Coder& coder, AttributeHistory& history, const Layer& layer, const attributes::Forecast& forecast,
                   uint32_t range, int32_t value) {
    Masses masses[attributes::expert_count];
    for (uint32_t i = 0; i < attributes::expert_count; i++) {
        masses[i].above = forecast.opinions[i].is_silent ? 0 : Masses::half;
        masses[i].below = -masses[i].above;
    }
    const Question question = forecast.column == attributes::flag_column ? is_unusual : is_upper_half;
    uint32_t low = range % 2 ? 0 - (1u << range / 2) : 0;
    for (uint32_t bits_left = (range + 1) / 2; bits_left--;) {
        const uint32_t split = low + (1u << bits_left);
        const uint32_t depth = (bits_left > 0) + (bits_left > 1) + (bits_left > 4);
        Decision decision(history, layer, question, uint32_t(forecast.column < 3 ? forecast.column : 3));
        for (uint32_t i = 0; i < attributes::expert_count; i++) {
            const attributes::Opinion& opinion = forecast.opinions[i];
            Masses& mass = masses[i];
            mass.split_at(surface::offset(forecast.origin, int32_t(split)) - cell / 2 - opinion.middle, opinion.scale);
            const Logit8 logit = Decision::odds(mass.above - mass.at_split + 1, mass.at_split - mass.below + 1);
            const int32_t peak = !mass.holds_middle() ? 0 : mass.at_split > 0 ? -feature_unit : feature_unit;
            decision.add_context(opinion.record * 4 + depth, peak, tuning::middle_variance);
            decision.add_evidence(logit, tuning::expert_prior, forecast.gate_known * 2 + !peak,
                                  tuning::expert_variance);
        }
        decision.add_tallies(forecast.contexts, attributes::Forecast::context_count, split, depth);
        const bool upper = decision.code(coder, value >= int32_t(split));
        if (upper) low = split;
        for (Masses& mass : masses) (upper ? mass.below : mass.above) = mass.at_split;
    }
    return int32_t(low);
}

template <class Coder>
bool code_seam(Coder& coder, AttributeHistory& history, const Layer& layer, attributes::SeamForecast forecast,
               bool seam) {
    Decision decision(history, layer, is_seam, forecast.kind);
    decision.add_context(0, logarithm(int32_t(forecast.fold) + 2) - 5 * 256, tuning::seam_variance / 4);
    uint32_t salt = forecast.kind << 24;
    for (uint32_t& context : forecast.contexts) {
        decision.add_context(context, feature_unit, tuning::seam_variance);
        context = hash(hash(salt++, 0), context);
    }
    decision.add_tallies(forecast.contexts, attributes::SeamForecast::context_count, 0, 0);
    return decision.code(coder, seam);
}

}  // namespace pk::first_model
