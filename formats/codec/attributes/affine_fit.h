// Weighted least squares for an affine function of position, such as projected UVs or the offsets of a turning limb.
#pragma once

#include "formats/codec/attributes/measures.h"
#include "formats/codec/attributes/tuning.h"

namespace pk::attributes {

constexpr uint32_t most_fitted = 16;

// Adds to each of `factors` how much the value at that corner counts in the fit's value at the first corner.
//
// This is Gram-Schmidt over the columns 1, x, y and z. The first corner is a row that has no say, but is carried along.
// Each column, once orthogonal, makes a fit of its own, and their sum is the whole.
inline void fit_affine(const Corners& corners, const uint32_t* nearby, uint32_t count, int32_t* factors) {
    constexpr uint32_t column_count = 4;
    int32_t rows[most_fitted][column_count], weights[most_fitted];
    const Length4 radius = length(side_between(corners, nearby[0], nearby[count > 1])) + surface::cell;
    for (uint32_t i = 0; i < count; i++) {
        const Vector side = side_between(corners, nearby[0], nearby[i]);
        const Length4 reach = radius + length(side);
        rows[i][0] = weights[i] = ratio(radius, reach);
        for (uint32_t axis = 0; axis < 3; axis++) rows[i][1 + axis] = ratio(side[axis], reach);
    }
    for (uint32_t pivot = 0; pivot < column_count; pivot++) {
        int64_t square = 0;
        for (uint32_t column = pivot; column < column_count; column++) {
            int64_t product = 0;
            for (uint32_t i = 1; i < count; i++) product += int64_t(rows[i][pivot]) * rows[i][column];
            if (column == pivot) square = product + tuning::ridge;
            const int32_t share = divide(product * unit, square);
            for (uint32_t i = 0; i < count; i++) {
                if (column > pivot) {
                    rows[i][column] -= scaled(rows[i][pivot], share);
                } else if (i > 0) {
                    factors[i] += divide(int64_t(rows[0][pivot]) * rows[i][pivot] * weights[i], square);
                }
            }
        }
    }
}

}  // namespace pk::attributes
