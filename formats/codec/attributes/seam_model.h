// Seams in the `min` profile: a flag for each inner edge, at the first of its two corners.
#pragma once

#include "formats/codec/attributes/forecast.h"

namespace pk::attributes {

// The edges at a point. A seam seldom ends in the open, so the last edge at a point with one seam is another.
struct EdgeCounts {
    uint8_t seams, left;

    uint32_t context() const { return (seams < 3 ? seams : 3) * 4 + (left < 3 ? left : 3); }
};

// `earlier` has the seams of the layers before.
template <class Coder, class History>
void model_seams(Coder& coder, History& history, const Corners& corners, const Layer& layer, const uint8_t* earlier) {
    EdgeCounts* const counts = coder.template scratch<EdgeCounts>(corners.vertex_count);
    if (coder.failed()) return;
    for (uint32_t corner = 0; corner < corners.corner_count; corner++) counts[corners.vertices[corner]].left++;
    for (uint32_t corner = 0; corner < corners.corner_count; corner++) {
        const uint32_t twin = corners[corner].twin, after = corners[corner].next;
        if (twin <= corner || twin == none) continue;
        const auto flag_of = [&](uint32_t edge) -> uint32_t {
            return edge != none && (edge < corner || corners[edge].twin < corner) ? 1 + layer.seams[edge] : 0;
        };
        EdgeCounts &start = counts[corners.vertices[corner]], &end = counts[corners.vertices[twin]];
        const uint32_t fold = History::fold_at(corners, corner),
                       size = size_between<History::is_first_model>(corners, corner, twin) >> 4;
        const uint32_t ends = start.context() * end.context() * 32 + start.context() + end.context();
        const uint32_t sides = size_between<History::is_first_model>(corners, corner, corners[corner].previous) +
                               size_between<History::is_first_model>(corners, twin, corners[twin].previous);
        const uint32_t kind = layer.attribute.semantic * 2 + earlier[corner];
        const SeamForecast forecast = {
            kind,
            fold,
            {
                ends, fold / 8, size * 64 + fold / 4, size / 2 * 1024 + sides / 64,
                flag_of(corners[corners.is_mirrored(corner) ? after : corner].match),
                flag_of(corners[after].next) * 3 + flag_of(corners[corners[twin].next].next),  // opposite, in quads
            }};
        const bool seam = code_seam(coder, history, layer, forecast, layer.seams[corner]);
        layer.seams[corner] = layer.seams[twin] = seam;
        start.seams += seam, start.left--;
        end.seams += seam, end.left--;
    }
}

}  // namespace pk::attributes
