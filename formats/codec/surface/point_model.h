// The `min` profile's model of a new vertex. The axes are coded one by one, with the steepest to the surface last, so
// that each is predicted from those before it. A model learns how far off the prediction will be.
#pragma once

#include "formats/codec/surface/bell.h"
#include "formats/codec/surface/learned_predictor.h"
#include "formats/codec/surface/notes.h"
#include "formats/codec/surface/partial_point.h"
#include "formats/codec/surface/rows.h"

namespace pk::surface {

// What a match, or the last component, says of a vertex.
struct Copy {
    Vector place;
    const Vector* errors;  // null unless the vertex is known to be near that place
};

template <class History>
class PointModel {
    using Sum = typename History::Sum;

public:
    PointModel(History* history, const Notes& notes) : history_(history), notes_(notes) {}

    template <class Coder>
    void code(Coder& coder, const NewFace& face, const GridPoint& origin, const Copy& copy, GridPoint& point) {
        History& history = *history_;
        const Neighbourhood around(notes_.front, face, origin, History::thoroughness);
        start(face, around, copy);
        const Trapezoids trapezoids = has_experts() ? Trapezoids(around.parallelogram, around.side) : Trapezoids();
        for (point_.known = 0; point_.known < 3; point_.known++) {
            const uint32_t axis = point_.axis();
            const Length4 mean = predict(around);
            Sum scale = history.weights.scale(scale_rows + kind_ * 3 + point_.known);
            const Bell bell = {mean & (cell - 1), predict_scale(scale, copy, around.normal()[axis])};
            history.peaks.start(history.weights, peak_rows + (copy.errors ? 3 : point_.known), bell.scale, mean);
            if (has_experts())
                history.experts.vote(history.peaks, point_, around, trapezoids, offset(origin, {}), copy.place,
                                     copy.errors);

            const int32_t middle = wrapping_sum(origin.axis[axis], mean >> 4);
            const Coded coded = code_coordinate(coder, history.step_model(), kind_ * 3 + point_.known, bell,
                                                history.peaks, wrapping_difference(point.axis[axis], middle));
            point.axis[axis] = wrapping_sum(middle, coded.value);
            point_.place[axis] = offset(origin.axis[axis], point.axis[axis]);
            history.peaks.learn(coded.value, coded.peak_share);
            learn_scale(scale, bell, point_.place[axis] - mean, coded.peak_share);
        }
        if (learns()) predictor_.learn(around.frame, point_.place, nearby_misses_, History::thoroughness);
        if (has_experts()) history_->experts.remember(false, offset({}, point));
    }

    void remember_edge(const Vector& edge) {
        if (has_experts()) history_->experts.remember(true, edge);
    }

private:
    enum Kind : uint32_t { near_copy, seed, closing, opening };

    static constexpr uint32_t edge_count = History::thoroughness.edges, edge_shift = edge_count < 8 ? 2 : 3;

    bool has_experts() const { return notes_.header.uses<MeshStage::dictionaries>(); }

    // Only the first model has a second set of fits, for vertices near a match.
    bool learns() const {
        return notes_.header.uses<MeshStage::neighbour_fit>() && (History::is_first_model || kind_ != near_copy);
    }

    void start(const NewFace& face, const Neighbourhood& around, const Copy& copy) {
        kind_ = copy.errors                             ? near_copy
                : around.role == Neighbourhood::seed    ? seed
                : around.role == Neighbourhood::closing ? closing
                                                        : opening;
        expected_ = copy.errors || kind_ == seed ? copy.place : around.parallelogram;
        const uint32_t last = longest_axis(around.normal()), next = (last + 1) % 3, other = 3 - last - next;
        const uint32_t first = absolute(expected_[next]) < absolute(expected_[other]) ? other : next;
        point_ = {{first, 3 - last - first, last}};
        reach_ = expected_;
        if (kind_ == seed) expected_ = {};

        const VertexNotes& focus = notes_.vertex_at(notes_.front.next(face.high));
        fullness_ = kind_ == seed ? (face.low == face.first) * 2 * right_angle
                                  : clamp(focus.angle - tuning::usual_angle, -tuning::usual_angle, tuning::usual_angle);
        const auto misses_at = [&](uint32_t corner) { return notes_.vertex_at(corner).misses; };
        nearby_misses_ = misses_at(notes_.front.previous(face.low)) + misses_at(around.corners[0]);
        farther_misses_ = misses_at(around.corners[1]) + misses_at(around.corners[2]) + misses_at(around.corners[3]);
        size_ = cell;
        for (uint32_t i = 0; i < edge_count; i++) size_ += rough_length(around.edges[i]) >> edge_shift;
        missed_ = peak_share_ = 0;
        corrections_ = {};
        if (!learns()) return;
        predictor_.start(history_->fits[kind_ == near_copy].of[around.role][clamp(focus.faces - 3, 0, 2)], around,
                         expected_, size_, fullness_ * 64);
        correct(around, 0);
        correct(around, 1);
    }

    void correct(const Neighbourhood& around, uint32_t axis) {
        corrections_[axis] = predictor_.correction(axis);
        move(expected_, around.frame.axes[axis], corrections_[axis]);
    }

    // The mean of the next coordinate. It also notes how the edges nearby spread along its axis.
    Length4 predict(const Neighbourhood& around) {
        const uint32_t axis = point_.axis(), first = point_.order[0];
        if (kind_ == near_copy && !learns()) return expected_[axis];
        Vector across = {};  // the vertex should lie in the plane through `expected_` that has this normal
        across[axis] = unit;
        if (point_.known == 1) {
            int64_t square = 0, product = 0;
            PK_FULLY_UNROLLED for (uint32_t i = 0; i < edge_count; i++) {
                const Vector& edge = around.edges[i];
                square += int64_t(edge[first]) * edge[first];
                product += int64_t(edge[first]) * edge[axis];
            }
            across[first] = -clamp(divide(product, (square >> 8) + 1), -512, 512) * 256;
        } else if (point_.known == 2) {
            across = around.normal();
            if (learns()) {
                if constexpr (History::is_first_model) {
                    point_.place[axis] = expected_[axis];
                    if (kind_ != near_copy) predictor_.locate(around.frame.to_local(point_.place), History::height_at);
                }
                correct(around, 2);
            }
        }
        spread_ = 0;
        if (kind_ != near_copy) {
            PK_FULLY_UNROLLED for (uint32_t i = 0; i < edge_count; i++) {
                const Vector& edge = around.edges[i];
                spread_ += absolute(point_.known ? along(edge, across) : edge[axis]) >> edge_shift;
            }
        }
        point_.place[axis] = expected_[axis];
        if (!point_.known) return expected_[axis];
        return expected_[axis] + divide(dot(expected_, across) - dot(point_.place, across), across[axis]);
    }

    PK_INLINE Length4 predict_scale(Sum& sum, const Copy& copy, int32_t steepness) const {
        const uint32_t axis = point_.axis(), known = point_.known;
        const Log8 log_size = logarithm(copy.errors     ? rough_length(*copy.errors) + 4
                                        : kind_ == seed ? tuning::seed_size
                                                        : size_);
        const Length4 sizes[] = {
            copy.errors ? (*copy.errors)[axis] : spread_,
            reach_[axis],
            rough_length(reach_),
            farther_misses_[known],
            rough_length(corrections_),
            scaled(size_, steepness),
            corrections_[known],
            nearby_misses_[known],
            nearby_misses_[0] + nearby_misses_[1],
            recent_misses_[kind_ == near_copy][known],
            known ? missed_ + (copy.errors ? 0 : size_ / 16) : 0,
        };
        sum.add(2 * feature_unit);
        sum.add((log_size - 8 * feature_unit) / 4);
        sum.add(fullness_);
        sum.add(peak_share_ >> 8);
        PK_FULLY_UNROLLED for (const Length4 size : sizes) sum.add((logarithm(absolute(size) + 4) - log_size) / 2);
        return exponential(larger(log_size + sum.total() - feature_unit, feature_unit));
    }

    // The bell learns only as far as it, and not a peak, explains the value.
    PK_INLINE void learn_scale(Sum& sum, const Bell& bell, Length4 miss, int32_t peak_share) {
        missed_ = absolute(miss);
        peak_share_ = peak_share;
        const uint32_t vertex = notes_.front.vertex_count;
        const bool is_worth_it =
            peak_share <= unit - unit / 32 && (vertex <= tuning::eager_vertices || vertex % 4 == 0);
        if (History::is_first_model || is_worth_it)
            sum.learn(scaled(bell.slope_by_scale(missed_), unit - peak_share), (unit - peak_share) * 3 / 4);
        if (kind_ != near_copy) notes_.vertices[vertex].misses[point_.known] = saturated(missed_);
        Length4& recent = recent_misses_[kind_ == near_copy][point_.known];
        recent += (missed_ - recent) >> 3;
    }

    History* history_;
    const Notes& notes_;

    // Of the vertex at hand:
    Kind kind_;
    PartialPoint point_;
    Vector expected_;
    Vector reach_;        // about how far from the origin it is
    Vector corrections_;  // by the learned predictor
    Vector nearby_misses_, farther_misses_;
    Length4 size_, spread_;  // of the edges nearby
    Length4 missed_;         // on the last axis
    int32_t fullness_, peak_share_;

    Vector recent_misses_[2] = {};  // without a match and with one
    LearnedPredictor predictor_;
};

}  // namespace pk::surface
