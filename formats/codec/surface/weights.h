// The weights of the `min` model of surfaces.
#pragma once

#include "formats/codec/surface/learner.h"
#include "formats/codec/surface/priors.h"
#include "formats/codec/surface/tuning.h"

namespace pk::surface {

// Each kind of decision has a row of weights, or a run of rows.
constexpr uint32_t row_size = 26;
enum Row : uint32_t {
    degree_rows = 0,
    link_rows = degree_rows + 3,
    far_row = link_rows + 4,
    near_row,
    exact_row,
    split_row,
    diagonal_row,
    step_row,
    scale_rows,
    peak_rows = scale_rows + 12,
    row_count = peak_rows + 4,
};

static_assert(sizeof priors == row_count * row_size);

// The rows start from trained values.
struct Weights {
    static constexpr int32_t prior_step = unit / 16;

    Weight rows[row_count * row_size];
    Weight hashed[context_weight_count];

    void initialise() {
        for (uint32_t i = 0; i < row_count * row_size; i++) rows[i].value = priors[i] * prior_step;
    }
    Sum sum(uint32_t row, int32_t first_variance) {
        return {&rows[row * row_size], hashed, row, first_variance, tuning::least_variance};
    }
};

}  // namespace pk::surface
