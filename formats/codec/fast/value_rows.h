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

class ValuePredictor {
public:
    ValuePredictor(const attributes::Corners& corners, const attributes::Layer& layer)
        : corners_(corners),
          layer_(layer),
          width_(int32_t(layer.width())),
          group_(layer.is_joints() || layer.is_weights() ? skins
                 : layer.is_morph()                      ? morphs
                 : layer.attribute.semantic == PK_UV     ? uvs
                                                         : others) {}

    void start_wedge(uint32_t wedge) {
        const attributes::Wedges& wedges = layer_.wedges;
        wedge_ = wedge;
        tip_ = wedges.firsts[wedge];
        const attributes::Gate gate(corners_, wedges, wedge, tip_);
        known_ = gate.known, near_corner_ = gate.near, far_corner_ = gate.far, behind_corner_ = gate.behind;
        near_ = attributes::nearest_wedge(wedges, gate, wedge);
        far_ = known_ > 1 ? wedges.of_corners[gate.far] : near_;
        matched_ = matched_wedge(corners_, wedges, tip_, wedge);
    }

    uint32_t way_context() const {
        const uint32_t last_way = at_most(last_ / 2, 2), has_match = matched_ != 0, missed = last_ & 1;
        if (group_ != uvs) return symbol::way[16 + 8 * group_ + 4 * has_match + 2 * (last_way == 0) + missed];
        if (known_ < 2) return symbol::way[16 + 4 * known_ + 2 * has_match + (last_way == 0)];
        return symbol::way[8 * has_match + 2 * (last_way + (last_ / 2 >= uint32_t(Way::parallelogram))) + missed];
    }

    // Any other way gives what one of these does.
    bool offers(Way way) const {
        if (way <= Way::matched_step) return matched_ && (way == Way::matched || (known_ && group_ != skins));
        if (way == Way::parallelogram) return known_ == 3 || (known_ == 2 && group_ == skins);
        if (way < Way::parallelogram) return group_ != skins && known_ > 1u + (way == Way::unfolded);
        return way != Way::latest || near_ != wedge_ - 1;
    }

    // Column k is then `plus[k]`, and factors of `to[k] - from[k]` and of `behind[k] - plus[k]`.
    void choose(Way way) {
        way_ = way;
        source_ = way == Way::matched ? matched_ : way == Way::latest ? wedge_ - 1 : way == Way::zeros ? 0 : near_;
        if (group_ == skins && way == Way::parallelogram) source_ = far_;
        plus_ = from_ = behind_ = layer_.row(source_);
        to_ = layer_.row(far_);
        map_ = {};
        negated_ = 0;
        if (group_ == skins) return;
        if (way == Way::matched_step) return follow_match();
        if (way < Way::unfolded || way > Way::parallelogram || known_ < 2) return;
        const uint32_t behind = known_ == 3 ? behind_corner_ : near_corner_;
        behind_ = layer_.row(layer_.wedges.of_corners[behind]);
        if (way == Way::parallelogram) {
            map_.to_far = far_corner_ == corners_[tip_].next ? 1 << factor_bits : 0;
            map_.to_behind = -(1 << factor_bits);
        } else {
            map_ = {corners_.point(near_corner_), corners_.point(far_corner_), corners_.point(behind), corners_.point(tip_),
                    way == Way::unfolded};
        }
    }

    // Sets the column, and is true, if those before it leave no choice.
    bool implies(int32_t column) const { return group_ == skins && fill_implied(layer_, wedge_, column); }

    // `last_residual` is what the column before exceeded this function's result by.
    int32_t predict(int32_t column, int32_t last_residual) const {
        if (group_ == skins) return suggestion(layer_, wedge_, column, source_);
        const int32_t along = with_sign(map_.to_far, -int32_t(negated_ >> (column & 3) & 1));
        const int64_t sum = int64_t{wrapping_difference(to_[column], from_[column])} * along +
                            int64_t{wrapping_difference(behind_[column], plus_[column])} * map_.to_behind;
        const int32_t value = wrapping_sum(plus_[column], int32_t((sum + (1 << (factor_bits - 1))) >> factor_bits));
        return group_ == others && layer_.follows_last_column(column) ? wrapping_sum(value, last_residual) : value;
    }

    // By how far the neighbours and the column before were off. Their flags hold that.
    uint32_t residual_context(int32_t column, int32_t last_residual) const {
        if (group_ == skins) return symbol::link_residual[4 * layer_.is_weights() + at_most(uint32_t(column), 3)];
        const uint32_t own = at_most(magnitude(last_residual), largest_miss);
        if (group_ == uvs && (known_ < 3 || way_ <= Way::matched_step))
            return symbol::residual[30 + 2 * (way_ <= Way::matched_step ? 3 : known_) + (own > 2)];
        const uint32_t nearby = uint32_t(layer_.row(near_)[attributes::flag_column] + layer_.row(far_)[attributes::flag_column]);
        return symbol::residual[10 * group_ + at_most(octave(column ? nearby / 2 + 2 * own + 1 : nearby + 1), 9)];
    }

    void end_wedge(uint32_t symbol, uint32_t miss) {
        last_ = symbol;
        if (way_ == Way::matched_step) habit_ = negated_;
        const bool tells = group_ != uvs || known_ == 3;
        const uint32_t before = uint32_t(layer_.row(near_)[attributes::flag_column]);
        layer_.row(wedge_)[attributes::flag_column] = int32_t(tells ? (at_most(miss, largest_miss) + before + 1) / 2 : 2);
    }

    int32_t width() const { return width_; }
    int32_t* row() const { return layer_.row(wedge_); }

private:
    enum Group : uint32_t { uvs, morphs, others, skins };
    static constexpr uint32_t largest_miss = 4095;

    // A column steps against its match if it did so along the gate; where the gate cannot tell, as it did last.
    void follow_match() {
        const uint32_t from = known_ ? matched_wedge(corners_, layer_.wedges, near_corner_, wedge_) : 0;
        const uint32_t beside = known_ > 1 ? matched_wedge(corners_, layer_.wedges, far_corner_, wedge_) : 0;
        const int32_t* const matched_far = layer_.row(beside ? beside : from);
        from_ = layer_.row(from);
        negated_ = habit_;
        for (int32_t column = 0; column < width_ && column < 4; column++) {
            const int32_t own = wrapping_difference(to_[column], plus_[column]);
            const int32_t other = wrapping_difference(matched_far[column], from_[column]);
            const uint32_t tells = uint32_t{own != 0 && other != 0} << column;
            negated_ = (negated_ & ~tells) | (uint32_t((own ^ other) >> 31) & tells);
        }
        to_ = layer_.row(matched_);
        map_.to_far = 1 << factor_bits;
    }

    const attributes::Corners corners_;
    const attributes::Layer& layer_;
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

PK_FLATTENED inline void read_value_rows(SymbolReader& reader, ValuePredictor predictor, uint32_t wedge_end) {
    SymbolReader symbols = reader;
    for (uint32_t wedge = 1; wedge < wedge_end; wedge++) {
        predictor.start_wedge(wedge);
        const uint32_t symbol = symbols.symbol(predictor.way_context());
        predictor.choose(Way(symbol / 2));
        int32_t* const row = predictor.row();
        uint32_t miss = 0;
        for (int32_t column = 0, residual = 0; column < predictor.width(); column++) {
            if (predictor.implies(column)) continue;
            const int32_t predicted = predictor.predict(column, residual);
            if (symbol & 1) residual = symbols.signed_number(predictor.residual_context(column, residual));
            row[column] = wrapping_sum(predicted, residual);
            miss += magnitude(residual);
        }
        predictor.end_wedge(symbol, miss);
    }
    reader = symbols;
}

}  // namespace pk::fast
