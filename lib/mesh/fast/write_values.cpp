#include "lib/mesh/fast/write_values.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "formats/codec/fast/value_rows.h"

namespace packer::fast {
namespace {

using pk::wrapping_difference;
using pk::attributes::Corners, pk::attributes::Layer;

// The symbol of the cheapest way. `correction_bits(way, limit)` gives nothing if the way needs no correction, and may
// stop counting at the limit.
template <class CorrectionBits>
uint32_t choose_way(const Recording& out, uint32_t context, CorrectionBits correction_bits) {
    constexpr float geometry_toll = 1;  // in bits, for the decoder's time
    uint32_t best = 0;
    float least = INFINITY;
    for (uint32_t way = 0; way < uint32_t(Way::count); way++) {
        const float toll = Way(way) == Way::unfolded || Way(way) == Way::projected ? geometry_toll : 0;
        const float exact_bits = toll + out.symbol_bits(context, 2 * way),
                    other_bits = toll + out.symbol_bits(context, 2 * way + 1);
        if (std::min(exact_bits, other_bits) >= least) continue;
        const std::optional<float> more = correction_bits(Way(way), least - other_bits);
        const float bits = more ? other_bits + *more : exact_bits;
        if (bits >= least) continue;
        least = bits;
        best = 2 * way + more.has_value();
    }
    return best;
}

class ValueWriter {
public:
    ValueWriter(Recording& out, const Corners& corners, const Layer& layer)
        : out_(out),
          layer_(layer),
          predictor_(corners, layer),
          contexts_(predictor_, kind_of(layer)),
          predicted_(layer.width()),
          ages_(layer.width()) {}

    void write(uint32_t wedge) {
        predictor_.start_wedge(wedge);
        std::ranges::fill(ages_, std::nullopt);
        const uint32_t symbol =
            choose_way(out_, contexts_.of_way(), [&](Way way, float limit) { return correction_bits(way, limit); });
        const Way way = Way(symbol / 2);
        out_.symbol(contexts_.of_way(), symbol);
        predictor_.predict(way, predicted_.data());
        predictor_.note_way(way);
        uint32_t misses = 0;
        for (uint32_t column = 0, last_miss = 0; column < layer_.width() && symbol % 2; column++)
            misses += last_miss = misses_of_bins[write_correction(column, contexts_.of_column(way, column, last_miss))];
        contexts_.end_wedge(symbol, misses);
    }

private:
    // Of a column's value among the recent ones, and of its step: 0 if it is not there, else 1 more.
    struct Ages {
        int32_t value, step;
    };

    struct Correction {
        uint32_t bin;
        float bits;
    };

    int32_t value(uint32_t column) const { return predictor_.row(predictor_.wedge)[column]; }
    int32_t near_value(uint32_t column) const { return predictor_.row(predictor_.near)[column]; }

    int32_t residual(uint32_t column) const {
        const auto change = [&](uint32_t at) { return wrapping_difference(value(at), predicted_[at]); };
        return wrapping_difference(change(column),
                                   layer_.follows_last_column(int32_t(column)) ? change(column - 1) : 0);
    }

    std::optional<float> correction_bits(Way way, float limit) {
        const bool repeats_another = (way == Way::matched && !predictor_.matched) ||
                                     (way == Way::latest && predictor_.near + 1 == predictor_.wedge);
        if (repeats_another || !predictor_.offers(way)) return INFINITY;
        predictor_.predict(way, predicted_.data());
        if (std::equal(predicted_.begin(), predicted_.end(), predictor_.row(predictor_.wedge))) return std::nullopt;
        float bits = 0;
        for (uint32_t column = 0, last_miss = 0; column < layer_.width(); column++) {
            if (bits >= limit) return INFINITY;
            const Correction correction = cheapest_correction(column, contexts_.of_column(way, column, last_miss));
            bits += correction.bits;
            last_miss = misses_of_bins[correction.bin];
        }
        return bits;
    }

    const Ages& ages_of(uint32_t column) {
        std::optional<Ages>& ages = ages_[column];
        if (ages) return *ages;
        const Recent& recent = recents_[column % Recent::most];
        const auto age_in = [&](const int32_t* ring, int32_t wanted) {
            for (uint32_t age = 0, end = std::min(recent.count, Recent::capacity); age < end; age++) {
                if (ring[recent.place_of(age)] == wanted) return int32_t(age + 1);
            }
            return 0;
        };
        const int32_t step = wrapping_difference(value(column), near_value(column));
        return ages.emplace(Ages{age_in(recent.values, value(column)),
                                 with_sign(age_in(recent.steps, int32_t(magnitude(step))), step >> 31)});
    }

    Correction cheapest_correction(uint32_t column, uint32_t context) {
        const int32_t own = residual(column);
        Correction best = {bin_of(magnitude(own), short_bins), out_.signed_bits(context, own, short_bins)};
        if (own == 0) return best;
        const auto offer = [&](Named named, float more_bits) {
            const float bits = out_.symbol_bits(context, named) + more_bits;
            if (bits < best.bits) best = {named, bits};
        };
        if (value(column) == near_value(column)) offer(as_near, 0);
        if (value(column) == predictor_.row(predictor_.matched)[column]) offer(as_matched, 0);
        if (magnitude(own) < 2) return best;
        const Ages& ages = ages_of(column);
        if (ages.value)
            offer(recent_value,
                  out_.signed_bits(age_context(recent_value, column), ages.value - 1) - float(ages.value > 1));
        if (ages.step) offer(recent_step, out_.signed_bits(age_context(recent_step, column), ages.step));
        return best;
    }

    // Returns its symbol.
    uint32_t write_correction(uint32_t column, uint32_t context) {
        if (column >= Recent::most) ages_[column].reset();  // an earlier column may have added to its ring
        const uint32_t bin = cheapest_correction(column, context).bin;
        if (bin < no_residual) out_.symbol(context, bin);
        if (bin >= no_residual) out_.signed_number(context, residual(column), short_bins);
        if (bin == recent_value) out_.number(age_context(recent_value, column), uint32_t(ages_of(column).value - 1));
        if (bin == recent_step) out_.signed_number(age_context(recent_step, column), ages_of(column).step);
        if (is_memorable(bin)) recents_[column % Recent::most].add(value(column), near_value(column));
        return bin;
    }

    Recording& out_;
    const Layer& layer_;
    ValuePredictor<> predictor_;
    ValueContexts<ValuePredictor<>> contexts_;
    std::vector<Recent> recents_{Recent::most};
    std::vector<int32_t> predicted_;
    std::vector<std::optional<Ages>> ages_;  // for each column of the wedge, once they are needed
};

void write_skin_rows(Recording& out, const Corners& corners, const Layer& layer) {
    ValuePredictor<> predictor(corners, layer);
    ValueContexts contexts(predictor, ValueKind::skins);
    for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
        const auto for_each_residual = [&](Way way, auto use) {
            for (int32_t column = 0; column < int32_t(layer.width()); column++) {
                if (fill_implied(layer, wedge, column)) continue;
                use(skin_context(layer, column),
                    wrapping_difference(layer.row(wedge)[column],
                                        suggestion(layer, wedge, column, skin_source(predictor, way))));
            }
        };
        predictor.start_wedge(wedge);
        const uint32_t symbol =
            choose_way(out, contexts.of_way(), [&](Way way, float /*limit*/) -> std::optional<float> {
                if (way > Way::matched && way < Way::parallelogram) return INFINITY;
                float bits = 0;
                bool misses = false;
                for_each_residual(way, [&](uint32_t context, int32_t residual) {
                    bits += out.signed_bits(context, residual);
                    misses |= residual != 0;
                });
                return misses ? std::optional(bits) : std::nullopt;
            });
        out.symbol(contexts.of_way(), symbol);
        if (symbol % 2)
            for_each_residual(Way(symbol / 2),
                              [&](uint32_t context, int32_t residual) { out.signed_number(context, residual); });
        contexts.end_wedge(symbol, 0);
    }
}

}  // namespace

void write_value_rows(Recording& out, const Corners& corners, const Layer& layer) {
    if (kind_of(layer) == ValueKind::skins) return write_skin_rows(out, corners, layer);
    ValueWriter writer(out, corners, layer);
    for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) writer.write(wedge);
}

}  // namespace packer::fast
