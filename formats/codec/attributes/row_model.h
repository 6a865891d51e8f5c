// Rows in the `min` profile.
#pragma once

#include "formats/codec/attributes/fixed_point.h"
#include "formats/codec/attributes/history.h"
#include "formats/codec/attributes/streams.h"

namespace pk::attributes {

template <class Coder>
void model_rows(Coder& coder, const Corners& corners, const Layer& layer) {
    for (uint32_t wedge = 1; wedge < layer.wedges.end && !coder.failed(); wedge++) {
        int32_t* const row = layer.row(wedge);
        const RowPrediction predict(corners, layer, wedge);
        for (uint32_t column = 0; column < layer.width; column++) {
            if (fill_implied(layer, row, column)) continue;
            const int32_t predicted = predict(layer, row, column);
            row[column] = wrapping_sum(predicted, code_signed(coder, first_value_stream + uint32_t(layer.kind),
                                                              wrapping_difference(row[column], predicted), column));
        }
    }
}

}  // namespace pk::attributes
