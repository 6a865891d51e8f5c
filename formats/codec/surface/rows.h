// Each kind of decision in the `min` model of surfaces has a row of weights, or a run of rows.
#pragma once

#include <stdint.h>

namespace pk::surface {

enum Row : uint32_t {
    degree_rows = 0,
    link_rows = degree_rows + 3,
    far_row = link_rows + 4,
    near_row,
    exact_row,
    split_row,
    diagonal_row,
    scale_rows,
    peak_rows = scale_rows + 12,
    row_count = peak_rows + 4,
};

}  // namespace pk::surface
