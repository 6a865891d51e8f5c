// The rows of all layers but normals and tangents. A symbol names the way in which a wedge is predicted, and says
// whether residuals follow.
#pragma once

#include "formats/codec/attributes/rows.h"
#include "formats/codec/fast/direction_rows.h"
#include "formats/codec/fast/triangle_map.h"

namespace pk::fast {

enum class Way : uint32_t {
    matched,        // the row of the wedge that this one copies
    matched_step,   // the step that it took from its neighbour
    unfolded,       // see TriangleMap
    projected,
    parallelogram,  // for a skin, the row of `far`
    near,
    latest,  // the row of the wedge before
    zeros,
    count
};

// In place of a residual, a column's symbol may name its value. Palettes and atlases come back to a few.
enum Named : uint32_t {
    as_near,
    as_matched,
    recent_value,  // its age follows
    recent_step,   // from `near`; its age follows, negated for a step down
    named_count
};

// The latest values that were not as predicted, and the sizes of their steps, for columns that are four apart.
struct Recent {
    static constexpr uint32_t capacity = 256;

    int32_t values[capacity], steps[capacity];
    uint32_t count;

    uint32_t place_of(uint32_t age) const { return (count - age) % capacity; }
    void add(int32_t value, int32_t near) {
        count++;
        values[place_of(0)] = value;
        steps[place_of(0)] = int32_t(magnitude(wrapping_difference(value, near)));
    }
};
constexpr uint32_t recent_count = 4;

inline bool is_plain_uv(const attributes::Layer& layer) { return layer.attribute.semantic == PK_UV && !layer.is_morph(); }

// `only_uvs` gives the same results, sooner, where is_plain_uv holds.
template <bool only_uvs = false>
class ValuePredictor {
public:
    ValuePredictor(const attributes::Corners& corners, const attributes::Layer& layer, Recent* recents)
        : corners_(corners),
          layer_(layer),
          wedges_(layer.wedges),
          rows_(layer.row(0)),
          recents_(recents),
          width_(int32_t(layer.width())),
          group_(layer.is_joints() || layer.is_weights() ? skins
                 : layer.is_morph()                      ? morphs
                 : layer.attribute.semantic == PK_UV     ? uvs
                                                         : others) {}

    void start_wedge(uint32_t wedge) {
        wedge_ = wedge;
        tip_ = wedges_.firsts[wedge];
        const attributes::Gate gate(corners_, wedges_, wedge, tip_);
        known_ = gate.known, near_corner_ = gate.near, far_corner_ = gate.far, behind_corner_ = gate.behind;
        near_ = attributes::nearest_wedge(wedges_, gate, wedge);
        far_ = known_ > 1 ? wedges_.of_corners[gate.far] : near_;
        matched_ = matched_wedge(corners_, wedges_, tip_, wedge);
    }

    uint32_t way_context() const {
        const uint32_t last_way = at_most(last_ / 2, 2), has_match = matched_ != 0, missed = last_ & 1;
        if (group() != uvs) return symbol::way[16 + 8 * group() + 4 * has_match + 2 * (last_way == 0) + missed];
        if (known_ < 2) return symbol::way[16 + 4 * known_ + 2 * has_match + (last_way == 0)];
        return symbol::way[8 * has_match + 2 * (last_way + (last_ / 2 >= uint32_t(Way::parallelogram))) + missed];
    }

    // Any other way gives what one of these does.
    bool offers(Way way) const {
        if (way <= Way::matched_step) return matched_ && (way == Way::matched || (known_ && group() != skins));
        if (way == Way::parallelogram) return known_ == 3 || (known_ == 2 && group() == skins);
        if (way < Way::parallelogram) return group() != skins && known_ > 1u + (way == Way::unfolded);
        return way != Way::latest || near_ != wedge_ - 1;
    }

    // Column k is then `plus[k]`, and factors of `to[k] - from[k]` and of `behind[k] - plus[k]`.
    void choose(Way way) {
        way_ = way;
        source_ = way == Way::matched ? matched_ : way == Way::latest ? wedge_ - 1 : way == Way::zeros ? 0 : near_;
        if (group() == skins && way == Way::parallelogram) source_ = far_;
        plus_ = from_ = behind_ = row_of(source_);
        to_ = row_of(far_);
        map_ = {};
        negated_ = 0;
        if (group() == skins) return;
        if (way == Way::matched_step) return follow_match();
        if (way < Way::unfolded || way > Way::parallelogram || known_ < 2) return;
        const uint32_t behind = known_ == 3 ? behind_corner_ : near_corner_;
        behind_ = row_of(wedges_.of_corners[behind]);
        if (way == Way::parallelogram) {
            map_.to_far = far_corner_ == corners_[tip_].next ? 1 << factor_bits : 0;
            map_.to_behind = -(1 << factor_bits);
        } else {
            map_ = {corners_.point(near_corner_), corners_.point(far_corner_), corners_.point(behind), corners_.point(tip_),
                    way == Way::unfolded};
        }
    }

    // Sets the column, and is true, if those before it leave no choice.
    bool implies(int32_t column) const { return group() == skins && fill_implied(layer_, wedge_, column); }

    // `last_residual` is what the column before exceeded this function's result by.
    int32_t predict(int32_t column, int32_t last_residual) const {
        if (group() == skins) return suggestion(layer_, wedge_, column, source_);
        const int32_t along = with_sign(map_.to_far, -int32_t(negated_ >> (column & 3) & 1));
        const int64_t sum = int64_t{wrapping_difference(to_[column], from_[column])} * along +
                            int64_t{wrapping_difference(behind_[column], plus_[column])} * map_.to_behind;
        const int32_t value = wrapping_sum(plus_[column], int32_t((sum + (1 << (factor_bits - 1))) >> factor_bits));
        return group() == others && layer_.follows_last_column(column) ? wrapping_sum(value, last_residual) : value;
    }

    // By how far the neighbours and the column before were off. Their flags hold that.
    uint32_t residual_context(int32_t column, int32_t last_residual) const {
        if (group() == skins) return symbol::link_residual[4 * layer_.is_weights() + at_most(uint32_t(column), 3)];
        const uint32_t own = at_most(magnitude(last_residual), largest_miss);
        if (group() != uvs) {
            const uint32_t nearby = column ? nearby_misses() / 2 + 2 * own : nearby_misses();
            return symbol::residual[10 * (group() - morphs) + at_most(octave(nearby + 1), 9)];
        }
        const uint32_t level = at_most(octave(nearby_misses()) / 2, 2);
        const uint32_t kind = way_ <= Way::matched_step ? uint32_t(way_) : known_ < 2 ? 2 + known_ : way_ < Way::parallelogram ? 4 + level : 7 + level;
        return symbol::uv_residual[4 * kind + (column ? 1 + (own > 0) + (own > 3) : 0)];
    }

    int32_t near_value(int32_t column) const { return row_of(near_)[column]; }
    int32_t matched_value(int32_t column) const { return row_of(matched_)[column]; }
    Recent& recent(int32_t column) const { return recents_[uint32_t(column) % recent_count]; }
    static uint32_t age_context(Named named, int32_t column) { return symbol::recent[2 * (named == recent_step) + (column & 1)]; }

    // Whether a column that was coded with this symbol joins the recent ones. Misses of 1 are mostly rounding.
    static bool is_memorable(uint32_t bin) { return bin == recent_value || bin == recent_step || short_bins.bases[bin] > 1; }

    void end_wedge(uint32_t symbol, uint32_t miss) {
        last_ = symbol;
        if (way_ == Way::matched_step) habit_ = negated_;
        const bool tells = group() != uvs || known_ == 3;
        const uint32_t before = uint32_t(row_of(near_)[attributes::flag_column]);
        row_of(wedge_)[attributes::flag_column] = int32_t(tells ? (at_most(miss, largest_miss) + before + 1) / 2 : 2);
    }

    int32_t width() const { return only_uvs ? 2 : width_; }
    bool is_skin() const { return group() == skins; }
    int32_t* row() const { return row_of(wedge_); }

private:
    enum Group : uint32_t { uvs, morphs, others, skins };
    static constexpr uint32_t largest_miss = 4095;

    Group group() const { return only_uvs ? uvs : group_; }
    int32_t* row_of(uint32_t wedge) const { return rows_ + size_t{wedge} * size_t(width() + 1); }
    uint32_t nearby_misses() const { return uint32_t(row_of(near_)[attributes::flag_column] + row_of(far_)[attributes::flag_column]); }

    // A column steps against its match if it did so along the gate; where the gate cannot tell, as it did last.
    void follow_match() {
        const uint32_t from = known_ ? matched_wedge(corners_, wedges_, near_corner_, wedge_) : 0;
        const uint32_t beside = known_ > 1 ? matched_wedge(corners_, wedges_, far_corner_, wedge_) : 0;
        const int32_t* const matched_far = row_of(beside ? beside : from);
        from_ = row_of(from);
        negated_ = habit_;
        for (int32_t column = 0; column < width() && column < 4; column++) {
            const int32_t own = wrapping_difference(to_[column], plus_[column]);
            const int32_t other = wrapping_difference(matched_far[column], from_[column]);
            const uint32_t tells = uint32_t{own != 0 && other != 0} << column;
            negated_ = (negated_ & ~tells) | (uint32_t((own ^ other) >> 31) & tells);
        }
        to_ = row_of(matched_);
        map_.to_far = 1 << factor_bits;
    }

    const attributes::Corners corners_;
    const attributes::Layer& layer_;
    const attributes::Wedges wedges_;
    int32_t* rows_;
    Recent* recents_;
    int32_t width_;
    Group group_;
    uint32_t last_ = 0, habit_ = 0;

    uint32_t wedge_ = 0, known_ = 0, near_ = 0, far_ = 0, matched_ = 0, source_ = 0;  // wedges, but for `known_`
    uint32_t tip_ = 0, near_corner_ = 0, far_corner_ = 0, behind_corner_ = 0;
    Way way_ = Way::zeros;
    const int32_t *plus_ = nullptr, *to_ = nullptr, *from_ = nullptr, *behind_ = nullptr;
    TriangleMap map_;
    uint32_t negated_ = 0;  // a bit for each column
};

template <class Predictor>
int32_t read_value(SymbolReader& symbols, const Predictor& predictor, int32_t column, int32_t predicted, uint32_t context) {
    if (predictor.is_skin()) return wrapping_sum(predicted, symbols.signed_number(context));
    const SymbolReader::Binned residual = symbols.binned(context, short_bins);
    const int32_t near = predictor.near_value(column);
    Recent& recent = predictor.recent(column);
    int32_t value = residual.bin == as_near ? near : residual.bin == as_matched ? predictor.matched_value(column) : wrapping_sum(predicted, residual.value);
    if (residual.bin == recent_value) {
        value = recent.values[recent.place_of(symbols.number(predictor.age_context(recent_value, column)))];
    } else if (residual.bin == recent_step) {
        const int32_t age = symbols.signed_number(predictor.age_context(recent_step, column));
        value = wrapping_sum(near, with_sign(recent.steps[recent.place_of(magnitude(age) - 1)], age >> 31));
    }
    if (predictor.is_memorable(residual.bin)) recent.add(value, near);
    return value;
}

template <bool only_uvs>
PK_FLATTENED void read_value_rows(SymbolReader& reader, ValuePredictor<only_uvs> predictor, uint32_t wedge_end) {
    SymbolReader symbols = reader;
    for (uint32_t wedge = 1; wedge < wedge_end; wedge++) {
        predictor.start_wedge(wedge);
        const uint32_t symbol = symbols.symbol(predictor.way_context());
        predictor.choose(Way(symbol / 2));
        int32_t* const row = predictor.row();
        uint32_t miss = 0;
        for (int32_t column = 0, residual = 0; column < predictor.width(); column++) {
            if (predictor.implies(column)) continue;
            const int32_t predicted = row[column] = predictor.predict(column, residual);
            if (!(symbol & 1)) continue;
            row[column] = read_value(symbols, predictor, column, predicted, predictor.residual_context(column, residual));
            residual = wrapping_difference(row[column], predicted);
            miss += magnitude(residual);
        }
        predictor.end_wedge(symbol, miss);
    }
    reader = symbols;
}

}  // namespace pk::fast
