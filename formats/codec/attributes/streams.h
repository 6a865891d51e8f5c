// Seams and rows in the `raw` and `fast` profiles.
#pragma once

#include "formats/codec/attributes/rows.h"

namespace pk::attributes {

// Flags, as the number of clear ones before each that is set.
template <class Coder>
class Gaps {
public:
    Gaps(Coder& coder, Stream stream) : coder_(coder), stream_(stream) {}

    bool code(bool flag) {
        if constexpr (Coder::reads) {
            if (count_ == 0) count_ = coder_.number(stream_, 0) + 1;
            return --count_ == 0;
        }
        if (flag) coder_.number(stream_, count_);
        count_ = flag ? 0 : count_ + 1;
        return flag;
    }

    void finish() {
        if (!Coder::reads && count_) coder_.number(stream_, count_);
    }

private:
    Coder& coder_;
    Stream stream_;
    uint32_t count_ = 0;
};

template <class Coder>
void stream_seams(Coder& coder, const Corners& corners, const Layer& layer, uint8_t* seams) {
    Gaps<Coder> gaps(coder, first_seam_stream + !layer.is_direction());
    for (uint32_t corner = 0; corner < corners.corner_count; corner++) {
        const uint32_t twin = corners.twins[corner];
        if (twin < corner) {
            seams[corner] = seams[twin] = gaps.code(seams[corner]);
        } else if (Coder::reads) {
            seams[corner] = 1;  // until its twin comes
        }
    }
    gaps.finish();
}

// Each kind has a stream for the rows that are not as predicted, and one for each of their first columns.
constexpr uint32_t streams_per_kind = 7;
static_assert(first_value_stream + uint32_t(Kind::count) * streams_per_kind <= first_clip_stream);

// A row is predicted as plus + also - minus: by a parallelogram, by its nearest neighbour, or as zeros.
struct RowPrediction {
    uint32_t plus = 0, also = 0, minus = 0;

    RowPrediction(const Corners& corners, const Layer& layer, uint32_t wedge) {
        if (layer.is_direction()) return;
        const Wedges& wedges = layer.wedges;
        const uint32_t tip = wedges.firsts[wedge];
        const Gate gate = gate_of(corners, wedges, tip, wedge);
        plus = nearest_wedge(wedges, gate, wedge);
        if (gate.behind == none || layer.kind >= Kind::skin) return;
        also = gate.far == corners.next[tip] ? wedges.of_corners[gate.far] : plus;
        minus = wedges.of_corners[gate.behind];
    }

    int32_t operator()(const Layer& layer, const int32_t* row, uint32_t column) const {
        return wrapping_sum(suggestion(layer, plus, row, column),
                            wrapping_difference(layer.row(also)[column], layer.row(minus)[column]));
    }
};

template <class Coder>
void stream_rows(Coder& coder, const Corners& corners, const Layer& layer) {
    const Stream first_stream = first_value_stream + uint32_t(layer.kind) * streams_per_kind;
    Gaps<Coder> gaps(coder, first_stream);
    for (uint32_t wedge = 1; wedge < layer.wedges.end && !coder.failed(); wedge++) {
        int32_t* const row = layer.row(wedge);
        const RowPrediction predict(corners, layer, wedge);
        bool differs = false;
        if constexpr (!Coder::reads) {
            for (uint32_t column = 0; column < layer.width; column++) {
                differs |= !fill_implied(layer, row, column) && row[column] != predict(layer, row, column);
            }
        }
        differs = gaps.code(differs);
        if (!differs && layer.is_direction()) continue;
        for (uint32_t column = 0; column < layer.width; column++) {
            if (fill_implied(layer, row, column)) continue;
            const int32_t predicted = predict(layer, row, column);
            const uint32_t place = layer.is_skin() ? column >= layer.attribute.width : column % (streams_per_kind - 1);
            const int32_t residual =
                differs ? code_signed(coder, first_stream + 1 + place, wrapping_difference(row[column], predicted)) : 0;
            row[column] = wrapping_sum(predicted, residual);
        }
    }
    gaps.finish();
}

}  // namespace pk::attributes
