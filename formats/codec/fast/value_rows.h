// The rows of all layers but normals and tangents. A symbol names the way in which a wedge is predicted, and says
// whether its columns are then corrected. No context depends on a value, so the next symbol need not wait for one.
#pragma once

#include "formats/codec/fast/symbols.h"
#include "formats/codec/fast/value_predictor.h"

namespace pk::fast {

// In place of a residual, a column's symbol may name its value. Palettes and atlases come back to a few.
enum Named : uint32_t {
    as_near,
    as_matched,
    recent_value,  // its age follows
    recent_step,   // from `near`; 1 more than its age follows, negated for a step down
    no_residual,   // the first of short_bins
};

constexpr uint32_t age_context(Named named, uint32_t column) {
    return symbol::recent[2 * (named == recent_step) + column % 2];
}

// Whether a column with this symbol joins the recent ones. Misses of 1 are mostly rounding.
constexpr bool is_memorable(uint32_t bin) { return 0xffcc >> bin & 1; }

// What a column with each symbol counts as having missed by.
constexpr uint16_t misses_of_bins[symbol_count] = {8, 8, 32, 32, 0, 1, 2, 5, 11, 23, 47, 95, 191, 383, 767, 2047};

// The latest values that were not as predicted, and the sizes of their steps.
struct Recent {
    static constexpr uint32_t capacity = 256;
    static constexpr uint32_t most = 4;  // for a layer; further columns share them in turn

    int32_t values[capacity], steps[capacity];
    uint32_t count;

    uint32_t place_of(uint32_t age) const { return (count - age) % capacity; }
    void add(int32_t value, int32_t near) {
        count++;
        values[place_of(0)] = value;
        steps[place_of(0)] = int32_t(magnitude(wrapping_difference(value, near)));
    }
};

enum class ValueKind : uint32_t { uvs, morphs, others, skins };

inline ValueKind kind_of(const attributes::Layer& layer) {
    if (layer.is_joints() || layer.is_weights()) return ValueKind::skins;
    return layer.is_morph()                    ? ValueKind::morphs
           : layer.attribute.semantic == PK_UV ? ValueKind::uvs
                                               : ValueKind::others;
}

// A row's flag holds by how far it and its neighbours were off.
template <class Predictor>
class ValueContexts {
public:
    ValueContexts(const Predictor& predictor, ValueKind kind) : predictor_(predictor), kind_(kind) {}

    uint32_t of_way() const {
        static constexpr uint8_t after_symbols[symbol_count] = {0, 1, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7, 6, 7, 6, 7};
        const uint32_t has_match = predictor_.matched != 0, was_matched = last_symbol_ < 2;
        if (kind_ != ValueKind::uvs)
            return symbol::way[16 + 8 * uint32_t(kind_) + 4 * has_match + 2 * was_matched + last_symbol_ % 2];
        return symbol::way[predictor_.known < 2 ? 16 + 4 * predictor_.known + 2 * has_match + was_matched
                                                : 8 * has_match + after_symbols[last_symbol_]];
    }

    // `last_miss` is that of the column before.
    uint32_t of_column(Way way, uint32_t column, uint32_t last_miss) const {
        const uint32_t nearby = misses_at(predictor_.near) + misses_at(predictor_.far);
        if (kind_ != ValueKind::uvs)
            return symbol::residual[10 * (uint32_t(kind_) - 1) +
                                    at_most(octave((column ? nearby / 2 + 2 * last_miss : nearby) + 1), 9)];
        const uint32_t level = (nearby > 3) + (nearby > 15);
        const uint32_t group = way <= Way::matched_step ? uint32_t(way)
                               : predictor_.known < 2   ? 2 + predictor_.known
                                                        : (way < Way::parallelogram ? 4 : 7) + level;
        return symbol::uv_residual[4 * group + (column ? 1 + (last_miss > 0) + (last_miss > 3) : 0)];
    }

    void end_wedge(uint32_t symbol, uint32_t misses) {
        last_symbol_ = symbol;
        const bool tells = kind_ != ValueKind::uvs || predictor_.known == 3;
        predictor_.row(predictor_.wedge)[attributes::flag_column] =
            int32_t(tells ? (misses + misses_at(predictor_.near) + 1) / 2 : 2);
    }

private:
    uint32_t misses_at(uint32_t wedge) const { return uint32_t(predictor_.row(wedge)[attributes::flag_column]); }

    const Predictor& predictor_;
    ValueKind kind_;
    uint32_t last_symbol_ = 0;
};

// Returns the column's symbol. `value` comes as its prediction.
template <class Predictor>
uint32_t read_correction(SymbolReader& symbols, uint32_t context, const Predictor& predictor, uint32_t column,
                         Recent& recent, int32_t& value) {
    const SymbolReader::Binned residual = symbols.binned(context, short_bins);
    const int32_t near = predictor.row(predictor.near)[column];
    if (residual.bin >= no_residual) {
        value = wrapping_sum(value, residual.value);
    } else if (residual.bin == recent_value) {
        value = recent.values[recent.place_of(symbols.number(age_context(recent_value, column)))];
    } else if (residual.bin == recent_step) {
        const int32_t age = symbols.signed_number(age_context(recent_step, column));
        value = wrapping_sum(near, with_sign(recent.steps[recent.place_of(magnitude(age) - 1)], age >> 31));
    } else {
        value = predictor.row(residual.bin == as_near ? predictor.near : predictor.matched)[column];
    }
    if (is_memorable(residual.bin)) recent.add(value, near);
    return residual.bin;
}

// `recents` start as zeros. With `only_uvs`, the layer's kind is that.
template <bool only_uvs>
PK_FLATTENED void read_value_rows(SymbolReader& reader, const attributes::Corners& corners,
                                  const attributes::Layer& layer, Recent* recents) {
    SymbolReader symbols = reader;
    ValuePredictor<only_uvs ? 2 : 0> predictor(corners, layer);
    ValueContexts contexts(predictor, only_uvs ? ValueKind::uvs : kind_of(layer));
    for (uint32_t wedge = 1, end = layer.wedges.end; wedge < end; wedge++) {
        predictor.start_wedge(wedge);
        const uint32_t symbol = symbols.symbol(contexts.of_way());
        const Way way = Way(symbol / 2);
        int32_t* const row = predictor.row(wedge);
        predictor.predict(way, row);
        predictor.note_way(way);
        uint32_t misses = 0, last_miss = 0;
        int32_t last_change = 0;
        const uint32_t count = predictor.width();
        PK_UNROLLED for (uint32_t column = 0; column < count; column++) {
            if (symbol % 2 == 0) break;
            const int32_t predicted = row[column];
            if (!only_uvs && layer.follows_last_column(int32_t(column)))
                row[column] = wrapping_sum(predicted, last_change);
            const uint32_t context = contexts.of_column(way, column, last_miss);
            misses += last_miss = misses_of_bins[read_correction(symbols, context, predictor, column,
                                                                 recents[column % Recent::most], row[column])];
            last_change = wrapping_difference(row[column], predicted);
        }
        contexts.end_wedge(symbol, misses);
    }
    reader = symbols;
}

// A skin's columns are predicted one by one, as `suggestion` says, from the row of one wedge.
template <class Predictor>
uint32_t skin_source(const Predictor& predictor, Way way) {
    return way == Way::parallelogram ? predictor.far : predictor.source(way);
}

inline uint32_t skin_context(const attributes::Layer& layer, int32_t column) {
    return symbol::link_residual[4 * layer.is_weights() + at_most(uint32_t(column), 3)];
}

PK_FLATTENED inline void read_skin_rows(SymbolReader& symbols, const attributes::Corners& corners,
                                        const attributes::Layer& layer) {
    ValuePredictor<> predictor(corners, layer);
    ValueContexts contexts(predictor, ValueKind::skins);
    for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
        predictor.start_wedge(wedge);
        const uint32_t symbol = symbols.symbol(contexts.of_way()), source = skin_source(predictor, Way(symbol / 2));
        for (int32_t column = 0; column < int32_t(layer.width()); column++) {
            if (fill_implied(layer, wedge, column)) continue;
            const int32_t residual = symbol % 2 ? symbols.signed_number(skin_context(layer, column)) : 0;
            layer.row(wedge)[column] = wrapping_sum(suggestion(layer, wedge, column, source), residual);
        }
        contexts.end_wedge(symbol, 0);
    }
}

}  // namespace pk::fast
