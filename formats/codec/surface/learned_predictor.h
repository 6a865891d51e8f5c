// Corrects the prediction of a vertex on a smooth surface, with weights that least squares learns from the vertices so
// far. It works in the neighbourhood's frame. The height comes last, when the place in the plane is known.
#pragma once

#include "formats/codec/surface/least_squares.h"
#include "formats/codec/surface/neighbourhood.h"

namespace pk::surface {

class LearnedPredictor {
public:
    static constexpr uint32_t regressor_count = Neighbourhood::count + 3;
    using Fit = LeastSquares<regressor_count>;

    // `fits` has one for each axis of the frame, `guess` is the prediction so far, and `fullness` is how much of the
    // angle at the gate's end is taken, from -unit to unit.
    void start(Fit* fits, const Neighbourhood& around, const Vector& guess, Length4 size, int32_t fullness) {
        fits_ = fits;
        size_ = size;
        for (uint32_t i = 0; i < Neighbourhood::count; i++) locals_[i] = around.frame.to_local(around.offsets[i]);
        const Length4 turn = scaled(size, fullness);
        locals_[Neighbourhood::count] = {size, size, 0};
        locals_[Neighbourhood::count + 1] = {turn, turn, 0};
        locals_[Neighbourhood::count + 2] = expected_ = around.frame.to_local(guess);
    }

    // The correction along an axis of the frame, where predictions are off by about `miss`.
    Length4 correct(uint32_t axis, Length4 miss) {
        zooms_[axis] = ratio(Fit::typical_error, miss);
        int32_t regressors[regressor_count];
        for (uint32_t i = 0; i < regressor_count; i++) regressors[i] = scaled(locals_[i][axis], zooms_[axis]);
        const Length4 correction = ratio(fits_[axis].predict(regressors), zooms_[axis]);
        expected_[axis] += correction;
        return correction;
    }

    // Adds a regressor: the height at `place` of a quadric through the neighbours, the nearest above all.
    void locate(const Vector& place) {
        constexpr uint32_t count = 12, term_count = 6;
        constexpr int32_t one = 4096;
        int32_t columns[term_count + 1][count];
        const int32_t zoom = ratio(one, size_);
        for (uint32_t i = 0; i < count; i++) {
            Vector point = i == Neighbourhood::second_last ? Vector{} : locals_[i];
            move(point, {place[0], place[1], 0}, -unit);
            for (int32_t& value : point.axis) value = clamp(scaled(value, zoom), -5 * one, 5 * one);
            const auto [x, y, height] = point.axis;
            const int32_t terms[] = {x, y, x * x >> 12, x * y >> 12, y * y >> 12, one, height};
            const int32_t weight = 4096 * tuning::quadric_core / (terms[2] + terms[4] + tuning::quadric_core);
            for (uint32_t j = 0; j <= term_count; j++) columns[j][i] = terms[j] * weight >> 10;
        }
        // Gram-Schmidt. The constant term is the last, so its share of the heights is the answer.
        int32_t share = 0;
        for (uint32_t j = 0; j < term_count; j++) {
            int64_t square = tuning::quadric_ridge;
            for (uint32_t k = j; k <= term_count; k++) {
                int64_t product = 0;
                for (uint32_t i = 0; i < count; i++) product += int64_t(columns[j][i]) * columns[k][i];
                if (k == j) {
                    square += product;
                    continue;
                }
                share = divide(product * unit, square);
                for (uint32_t i = 0; i < count; i++) columns[k][i] -= int32_t(int64_t(columns[j][i]) * share >> 16);
            }
        }
        locals_[Neighbourhood::count][2] = scaled(size_, share);
    }

    void learn(const Vector& place) const {
        for (uint32_t axis = 0; axis < 3; axis++)
            fits_[axis].learn(scaled(place[axis] - expected_[axis], zooms_[axis]));
    }

private:
    Fit* fits_;
    Length4 size_;
    Vector zooms_;
    Vector expected_;
    Vector locals_[regressor_count];
};

}  // namespace pk::surface
