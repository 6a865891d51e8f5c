// The height of a smooth surface at one place, from a quadric fitted to the points around it.
#pragma once

#include "formats/codec/first_model/tuning.h"
#include "formats/codec/surface/neighbourhood.h"

namespace pk::first_model {

// Least squares over the origin and the first Neighbourhood::near_count of `points`, which are about `size` apart. The
// nearer a point is to `place`, the more it counts.
inline Length4 quadric_height(const Vector* points, const Vector& place, Length4 size) {
    constexpr uint32_t term_count = 6, padded_rows = 16;  // rows are padded so that the products vectorise
    constexpr int32_t one = 2048;
    const int32_t zoom = ratio(one, size);
    int16_t columns[term_count + 1][padded_rows] = {};
    for (uint32_t row = 0; row <= surface::Neighbourhood::near_count; row++) {
        const Vector point = row ? points[row - 1] : Vector{};
        const int32_t x = clamp(scaled(point[0] - place[0], zoom), -5 * one, 5 * one);
        const int32_t y = clamp(scaled(point[1] - place[1], zoom), -5 * one, 5 * one);
        const int32_t terms[] = {
            x, y, x * x >> 11, x * y >> 11, y * y >> 11, one, clamp(scaled(point[2], zoom), -one, one)};
        const int32_t weight = one * tuning::quadric_core / (terms[2] + terms[4] + tuning::quadric_core);
        for (uint32_t k = 0; k <= term_count; k++) columns[k][row] = int16_t(terms[k] * weight >> 9);
    }

    // The normal equations, eliminated as they are formed. The constant term is the last, so its share of the heights
    // is the answer.
    int32_t moments[term_count][term_count + 1], shares[term_count][term_count + 1];
    for (uint32_t j = 0; j < term_count; j++) {
        for (uint32_t k = j; k <= term_count; k++) {
            int32_t product = 0;
            for (uint32_t row = 0; row < padded_rows; row++) product += columns[j][row] * columns[k][row];
            int64_t moment = product;
            for (uint32_t i = 0; i < j; i++) moment -= int64_t(moments[i][j]) * shares[i][k] >> 16;
            moments[j][k] = int32_t(moment);
            shares[j][k] = divide(int64_t(moments[j][k]) * unit, int64_t(moments[j][j]) + tuning::quadric_ridge);
        }
    }
    return scaled(size, shares[term_count - 1][term_count]);
}

}  // namespace pk::first_model
