// Seams and rows in `raw` without `tiny-meshes`, and in `fast` without `fast-meshes`.
#pragma once

#include "formats/codec/attributes/rows.h"

namespace pk::attributes {

// Flags, as the number of clear ones before each that is set.
template <class Coder>
class Gaps {
public:
    Gaps(Coder& coder, Stream stream) : coder_(coder), stream_(stream) {}

    bool read() {
        if (count_ == 0) count_ = coder_.number(stream_, 0) + 1;
        return --count_ == 0;
    }

private:
    Coder& coder_;
    Stream stream_;
    uint32_t count_ = 0;
};

template <class Coder>
void stream_seams(Coder& coder, const Corners& corners, const Layer& layer) {
    Gaps<Coder> gaps(coder, first_seam_stream + !layer.is_direction());
    uint8_t* const seams = layer.seams;
    const Corner* const links = corners.links;
    for (uint32_t corner = 0, count = corners.corner_count; corner < count; corner++) {
        const uint32_t twin = links[corner].twin;
        if (twin < corner) seams[corner] = seams[twin] = gaps.read();
    }
}

// Like layers share a group of streams: one for the flags of their rows, then one for each of their first columns.
constexpr uint32_t column_streams = 4;
inline Stream first_stream_of(const Layer& layer) {
    const uint32_t semantic = layer.attribute.semantic;
    const uint32_t group = layer.is_direction() ? 0 : layer.is_morph() ? 1 : semantic - PK_UV + 2;
    return first_row_stream + group * (1 + column_streams);
}
static_assert(first_row_stream + (PK_CUSTOM - PK_UV + 3) * (1 + column_streams) <= first_clip_stream);

// A row is predicted as plus + also - minus: by a parallelogram, by its nearest neighbour, or as zeros.
struct RowPrediction {
    uint32_t wedge, plus = 0;
    const int32_t *also, *minus;

    RowPrediction(const Corners& corners, const Layer& layer, uint32_t predicted)
        : wedge(predicted), also(layer.row(0)), minus(also) {
        if (layer.is_direction()) return;
        const Wedges& wedges = layer.wedges;
        const uint32_t tip = wedges.firsts[wedge];
        const Gate gate(corners, wedges, wedge, tip);
        plus = nearest_wedge(wedges, gate, wedge);
        if (gate.known < 3 || layer.attribute.semantic > PK_UV) return;
        also = layer.row(gate.far == corners[tip].next ? wedges.of_corners[gate.far] : plus);
        minus = layer.row(wedges.of_corners[gate.behind]);
    }

    int32_t operator()(const Layer& layer, int32_t column) const {
        return wrapping_sum(suggestion(layer, wedge, column, plus), wrapping_difference(also[column], minus[column]));
    }
};

// Here a row's flag says whether it differs from its prediction.
template <class Coder>
void stream_rows(Coder& coder, const Corners& corners, const Layer& layer) {
    const Stream first_stream = first_stream_of(layer);
    const int32_t width = int32_t(layer.width());
    Gaps<Coder> gaps(coder, first_stream);
    for (uint32_t wedge = 1; wedge < layer.wedges.end && !coder.failed(); wedge++) {
        int32_t* const row = layer.row(wedge);
        const RowPrediction predict(corners, layer, wedge);
        const bool differs = gaps.read();
        if (!differs && layer.is_direction()) continue;
        for (int32_t column = 0, last_error = 0; column < width; column++) {
            if (fill_implied(layer, wedge, column)) continue;
            const int32_t plain = predict(layer, column);
            const int32_t predicted = wrapping_sum(plain, layer.follows_last_column(column) ? last_error : 0);
            const Stream stream = first_stream + 1 + uint32_t(column) % column_streams;
            row[column] = wrapping_sum(predicted, differs ? code_signed(coder, stream, 0) : 0);
            last_error = wrapping_difference(row[column], plain);
        }
    }
}

template <class Coder>
struct StreamBulk {
    Coder& coder;

    static void start_layers(uint32_t /*corner_count*/) {}
    void seams(const Corners& corners, const Layer& layer, const uint8_t* /*earlier*/) const {
        stream_seams(coder, corners, layer);
    }
    void rows(const Corners& corners, const Layer& layer) const { stream_rows(coder, corners, layer); }
};

}  // namespace pk::attributes
