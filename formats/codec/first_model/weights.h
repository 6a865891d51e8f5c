// The weights of the first model of surfaces.
#pragma once

#include "formats/codec/first_model/learner.h"
#include "formats/codec/first_model/priors.h"
#include "formats/codec/surface/rows.h"

namespace pk::first_model {

// The rows are those of surface::Row, with one for the steps outwards before the scales'.
constexpr uint32_t row_size = 26, step_row = surface::scale_rows, row_count = surface::row_count + 1;

static_assert(sizeof priors == row_count * row_size);

// The rows start from trained values.
struct Weights {
    static constexpr int32_t prior_step = unit / 16;

    Weight rows[row_count * row_size];
    Weight hashed[context_weight_count];

    void initialise() {
        for (uint32_t i = 0; i < row_count * row_size; i++) rows[i].value = priors[i] * prior_step;
    }
    Sum flag(uint32_t row) { return sum(row, tuning::flag_variance); }
    Sum scale(uint32_t row) { return sum(row + 1, tuning::scale_variance); }
    Sum sum(uint32_t row, int32_t first_variance) {
        return {&rows[row * row_size], hashed, row, first_variance, tuning::least_variance};
    }
};

}  // namespace pk::first_model
