// Rows in the `min` profile: a flag for whether the row is the usual one, and if not, each of its values.
#pragma once

#include "formats/codec/attributes/value_model.h"

namespace pk::attributes {

// What code_value needs to reach each of a layer's values.
inline uint32_t range_of(const Layer& layer) {
    int32_t magnitudes = 0;
    bool has_sign = false;
    for (uint32_t wedge = 1; wedge < layer.wedges.end; wedge++) {
        for (uint32_t column = 0; column < layer.width(); column++) {
            const int32_t value = layer.row(wedge)[column];
            magnitudes |= value < 0 ? ~value : value;
            has_sign |= value < 0;
        }
    }
    uint32_t range = has_sign;
    for (; magnitudes; magnitudes >>= 1) range += 2;
    return range;
}

template <class Coder, class History>
class RowModel {
public:
    RowModel(Coder& coder, History& history, const Corners& corners, const Layer& layer)
        : coder_(coder), history_(history), corners_(corners), layer_(layer) {}

    void code() {
        const uint32_t end = layer_.wedges.end;
        range_ =
            coder_.number(header_stream, Coder::reads ? 0 : range_of(layer_), 0, layer_.attribute.semantic + 1) % 64;
        const auto mark = coder_.mark();
        lists_ = {coder_.template scratch<uint32_t>(end), coder_.template scratch<uint32_t>(corners_.corner_count)};
        shapes_ = coder_.template scratch<uint32_t>(end);
        latest_at_points_ = coder_.template scratch<uint32_t>(corners_.vertex_count);
        misses_ = coder_.template scratch<Misses>(end * (layer_.width() + 1));
        if (coder_.failed()) return;
        for (uint32_t corner = 0; corner < corners_.corner_count; corner++) {
            const uint32_t wedge = layer_.wedges.of_corners[corner], after = corners_[corner].next;
            lists_.of_corners[corner] = lists_.of_wedges[wedge];
            lists_.of_wedges[wedge] = corner + 1;
            const uint32_t edge =
                hash(size_between<History::is_first_model>(corners_, corner, after) >> tuning::shape_bits, 0);
            shapes_[wedge] += edge;
            shapes_[layer_.wedges.of_corners[after]] += edge;
        }
        for (wedge_ = 1; wedge_ < end && !coder_.failed(); wedge_++) code_row();
        coder_.release(mark);
    }

private:
    // For each expert, the logarithm of its error at one value, in 16ths.
    struct Misses {
        uint8_t of_experts[expert_count];
    };

    void code_row() {
        Experts experts(corners_, layer_, wedge_, habits_);
        uint32_t& latest_here = latest_at_points_[corners_.vertices[experts.tip]];
        sibling_ = latest_here;
        latest_here = wedge_;
        row_so_far_ = 0;

        int32_t* const row = layer_.row(wedge_);
        const int32_t* const usual = layer_.row(layer_.is_usually_zero() ? 0 : experts.near);
        const int32_t width = int32_t(layer_.width());
        if constexpr (!Coder::reads) {
            for (int32_t column = 0; column < width; column++) row[flag_column] |= row[column] != usual[column];
        }
        edge_ = size_between<History::is_first_model>(corners_, experts.tip, experts.gate.near);
        if constexpr (History::is_first_model) {
            code_column(experts, flag_column);
        } else {
            code_flag(experts);
        }
        for (int32_t column = 0; column < width; column++) {
            if (!row[flag_column]) {
                row[column] = usual[column];
            } else if (!fill_implied(layer_, wedge_, column)) {
                code_column(experts, column);
            }
        }
    }

    void code_flag(const Experts& experts) {
        const auto flag_at = [&](uint32_t wedge) { return uint32_t(layer_.row(wedge)[flag_column]); };
        uint32_t nearby = (experts.match != 0) * 2 + (sibling_ != 0);
        const uint32_t others[] = {experts.near, experts.far, experts.match, sibling_};
        for (const uint32_t other : others) nearby = nearby * 2 + flag_at(other);
        Forecast forecast;
        start_forecast(forecast, experts, flag_column);
        int32_t& flag = layer_.row(wedge_)[flag_column];
        flag = code_unusual(coder_, history_, layer_, forecast, nearby, flag);
        row_so_far_ = hash(row_so_far_, uint32_t(flag));
    }

    void code_column(Experts& experts, int32_t column) {
        Forecast forecast;
        start_forecast(forecast, experts, column);
        Length4& last_step = history_.last_step(hash(place_of(column), edge_ >> tuning::step_edge_bits));
        int32_t& value = layer_.row(wedge_)[column];
        if constexpr (History::is_first_model) {
            ask_experts(forecast, experts, last_step);
            value = code_value(coder_, history_, layer_, forecast, column == flag_column ? 2 : range_, value);
            judge_experts(forecast, value);
        } else {
            Recall recall(history_, layer_, forecast);
            if (recall.code_favourite(coder_, forecast, value)) {
                for (uint32_t i = 0; i < expert_count; i++)
                    misses_at(wedge_, column)[i] = misses_at(experts.near, column)[i];
                for (Length4& error : last_errors_) error = 0;
            } else {
                ask_experts(forecast, experts, last_step);
                value = code_value(coder_, history_, layer_, forecast, recall, range_, value);
                judge_experts(forecast, value);
            }
            recall.remember(value);
        }
        row_so_far_ = hash(row_so_far_, uint32_t(value));
        last_step = absolute(surface::offset(forecast.origin, value));
    }

    void ask_experts(Forecast& forecast, Experts& experts, Length4 last_step) {
        const int32_t column = forecast.column;
        if (column != flag_column && !layer_.is_direction())
            experts.look_around(lists_, coder_.template uses<MeshStage::affine_fit>());
        experts.predict(column, predictions_);
        predictions_[repeated] = !experts.gate.known          ? experts.step(column, experts.near, sibling_)
                                 : predictions_[unfolded] < 0 ? -last_step
                                                              : last_step;
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < expert_count; i++) {
            const bool follows = (i == similar || i == fitted) && layer_.follows_last_column(column);
            forecast.opinions[i] = opinion_of(i, predictions_[i] + (follows ? last_errors_[i] : 0), experts, column);
        }
    }

    void judge_experts(const Forecast& forecast, int32_t value) {
        const Length4 step = surface::offset(forecast.origin, value);
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < expert_count; i++) {
            last_errors_[i] = step - predictions_[i];
            const Log8 miss = surface::logarithm(absolute(step - forecast.opinions[i].middle) + 2);
            misses_at(wedge_, forecast.column)[i] = uint8_t(clamp(miss / 16, 0, 255));
        }
    }

    // Artists repeat themselves: a value often comes back at the same height, at a corner of the same shape, or beside
    // the same values as before.
    void start_forecast(Forecast& forecast, const Experts& experts, int32_t column) const {
        forecast.column = column;
        forecast.kind = layer_.attribute.semantic * 4 + uint32_t(clamp(column, 0, 3));
        forecast.gate_known = experts.gate.known;
        forecast.origin = suggestion(layer_, wedge_, column, experts.near);
        const auto suggested = [&](uint32_t other) { return uint32_t(suggestion(layer_, wedge_, column, other)); };
        const int32_t* const point = corners_.point(experts.tip).axis;
        const uint32_t near = uint32_t(forecast.origin), shape = shapes_[wedge_];
        const uint32_t contexts[Forecast::context_count] = {
            uint32_t(point[0]),
            uint32_t(point[1]),
            uint32_t(point[2]),
            shape,
            shape + row_so_far_,
            shape + near,
            row_so_far_ + suggested(sibling_),
            near * 512 + (edge_ >> tuning::edge_bits),
            near + suggested(experts.far),
            suggested(experts.match),
        };
        uint32_t place = place_of(column);
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < Forecast::context_count; i++) {
            place = History::is_first_model ? hash(place, 0) : place + 0x9e3779b1u;
            forecast.contexts[i] = hash(place, contexts[i]);
        }
    }

    uint32_t place_of(int32_t column) const { return hash(uint32_t(column) * 8, layer_.attribute.semantic); }

    // A bell is as wide as the expert's misses nearby.
    PK_INLINE Opinion opinion_of(uint32_t expert, Length4 prediction, const Experts& experts, int32_t column) const {
        const uint32_t known = experts.gate.known;
        const bool is_silent =
            expert == copied ? !experts.match : expert != unfolded && expert != repeated && known < 2 && !prediction;
        const int32_t at_near = misses_at(experts.near, column)[expert],
                      at_far = misses_at(experts.far, column)[expert];
        const int32_t last = column > 0 ? misses_at(wedge_, column - 1)[expert] : misses_at(wedge_ - 1, column)[expert];
        const Log8 spread = (at_near + at_far) * tuning::neighbour_share + last * tuning::previous_share +
                            surface::logarithm(absolute(prediction) + surface::cell) * tuning::step_share / 16 +
                            (known < 3) * tuning::open_gate_bias;
        const uint32_t record = (at_near < tuning::exact_miss) + (last < tuning::exact_miss) * 2 + (column > 0) * 4;
        return {prediction, surface::exponential(spread), record, is_silent};
    }

    uint8_t* misses_at(uint32_t wedge, int32_t column) const {
        return misses_[layer_.row(wedge) + column - layer_.rows].of_experts;
    }

    Coder& coder_;
    History& history_;
    const Corners& corners_;
    const Layer& layer_;
    uint32_t range_;
    CornerLists lists_;
    uint32_t* shapes_;            // for each wedge, a hash of its edges' lengths, which is the same in each copy
    uint32_t* latest_at_points_;  // for each vertex, its latest wedge
    Misses* misses_;              // for each value and flag
    uint32_t wedge_, sibling_;    // the one being coded, and the last before it at the same point
    uint32_t edge_;               // the size of that from the nearest wedge
    uint32_t row_so_far_;         // a hash
    Length4 predictions_[expert_count];
    Length4 last_errors_[expert_count];  // in the column before
    Habits habits_ = {};
};

}  // namespace pk::attributes
