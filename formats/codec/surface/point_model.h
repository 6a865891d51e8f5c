// The `min` profile's model of a new vertex. The axes are coded one by one, with the steepest to the surface last, so
// that each is predicted from those before it. A model learns how far off the prediction will be.
#pragma once

#include "formats/codec/surface/coordinate.h"
#include "formats/codec/surface/history.h"

namespace pk::surface {

// What a match, or the last component, says of a vertex.
struct Copy {
    Vector place;
    const Vector* errors;  // null unless the vertex is known to be near that place
};

class PointModel {
public:
    template <class Coder>
    PointModel(Coder& coder, const Notes& notes) : notes_(notes) {
        if (coder.failed()) return;
        experts_ = &coder.surface_history->experts;
        if (has_experts()) experts_->prepare(coder);
    }

    template <class Coder>
    void code(Coder& coder, const NewFace& face, const GridPoint& origin, const Copy& copy, GridPoint& point) {
        SurfaceHistory& history = *coder.surface_history;
        const Neighbourhood around(notes_.front, face, origin);
        start(history, face, around, copy);
        for (point_.known = 0; point_.known < 3; point_.known++) {
            const uint32_t axis = point_.axis();
            const Length4 mean = predict(around);
            Sum scale = history.weights.sum(scale_rows + kind_ * 3 + point_.known, tuning::scale_variance);
            const Bell bell = {mean & (cell - 1), predict_scale(scale, copy, around.normal()[axis])};
            history.peaks.start(history.weights, peak_rows + (copy.errors ? 3 : point_.known), bell.scale, mean);
            if (has_experts())
                experts_->vote(history.peaks, point_, around, offset(origin, {}), copy.place, copy.errors);

            const int32_t middle = wrapping_sum(origin.axis[axis], mean >> 4);
            const Coded coded = code_coordinate(coder, history.weights, kind_ * 3 + point_.known, bell, history.peaks,
                                                wrapping_difference(point.axis[axis], middle));
            point.axis[axis] = wrapping_sum(middle, coded.value);
            point_.place[axis] = offset(origin.axis[axis], point.axis[axis]);
            history.peaks.learn(coded.value, coded.peak_share);
            learn_scale(scale, bell, point_.place[axis] - mean, coded.peak_share);
        }
        if (learns()) predictor_.learn(around.frame.to_local(point_.place), nearby_misses_);
        if (has_experts()) experts_->remember(false, offset({}, point));
    }

    void remember_edge(const Vector& edge) {
        if (has_experts()) experts_->remember(true, edge);
    }

private:
    enum Kind : uint32_t { near_copy, seed, closing, opening };

    bool has_experts() const { return notes_.header.uses<MeshStage::dictionaries>(); }
    bool learns() const { return notes_.header.uses<MeshStage::neighbour_fit>(); }

    void start(SurfaceHistory& history, const NewFace& face, const Neighbourhood& around, const Copy& copy) {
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
        nearby_misses_ = farther_misses_ = {};
        move(nearby_misses_, notes_.vertex_at(notes_.front.previous(face.low)).misses, unit);
        for (uint32_t i = 0; i < 4; i++)
            move(i ? farther_misses_ : nearby_misses_, notes_.vertex_at(around.corners[i]).misses, unit);
        size_ = cell;
        for (const Vector& edge : around.edges) size_ += rough_length(edge) >> 3;
        missed_ = peak_share_ = 0;
        corrections_ = {};
        if (!learns()) return;
        predictor_.start(history.fits[around.role][kind_ == near_copy][clamp(focus.faces - 3, 0, 2)], around, expected_,
                         size_, fullness_ * 64);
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
        Vector across = {};  // the vertex should lie in the plane through `expected_` that has this normal
        across[axis] = unit;
        if (point_.known == 1) {
            int64_t square = 0, product = 0;
            for (const Vector& edge : around.edges) {
                square += int64_t(edge[first]) * edge[first];
                product += int64_t(edge[first]) * edge[axis];
            }
            across[first] = -clamp(divide(product, (square >> 8) + 1), -512, 512) * 256;
        } else if (point_.known == 2) {
            across = around.normal();
            if (learns()) {
                point_.place[axis] = expected_[axis];
                if (kind_ != near_copy) predictor_.locate(around.frame.to_local(point_.place));
                correct(around, 2);
            }
        }
        spread_ = 0;
        for (const Vector& edge : around.edges) spread_ += absolute(along(edge, across)) >> 3;
        if (kind_ == near_copy && !learns()) return expected_[axis];
        point_.place[axis] = expected_[axis];
        return expected_[axis] + divide(dot(expected_, across) - dot(point_.place, across), across[axis]);
    }

    Length4 predict_scale(Sum& sum, const Copy& copy, int32_t steepness) const {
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
        for (const Length4 size : sizes) sum.add((logarithm(absolute(size) + 4) - log_size) / 2);
        return exponential(larger(log_size + sum.total() - feature_unit, feature_unit));
    }

    // The bell learns only as far as it, and not a peak, explains the value.
    void learn_scale(const Sum& sum, const Bell& bell, Length4 miss, int32_t peak_share) {
        missed_ = absolute(miss);
        peak_share_ = peak_share;
        sum.learn(scaled(bell.slope_by_scale(missed_), unit - peak_share), (unit - peak_share) * 3 / 4);
        if (kind_ != near_copy) notes_.vertices[notes_.front.vertex_count].misses[point_.known] = missed_;
        Length4& recent = recent_misses_[kind_ == near_copy][point_.known];
        recent += (missed_ - recent) >> 3;
    }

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
    Experts* experts_ = nullptr;
    LearnedPredictor predictor_;
};

}  // namespace pk::surface
