// Seams in the `min` profile: a flag for each inner edge.
#pragma once

#include "formats/codec/attributes/fixed_point.h"
#include "formats/codec/attributes/history.h"

namespace pk::attributes {

// How sharply the surface folds at an edge: 0 where it is flat, up to 64.
inline uint32_t fold_at(const Corners& corners, uint32_t corner, uint32_t twin) {
    const Whole3 edge = offset_between(corners, corner, twin);
    const Foot left(edge, offset_between(corners, corner, corners.previous[corner]));
    const Foot right(edge, offset_between(corners, corner, corners.previous[twin]));
    const Ratio16 cosine = ratio(-dot(left.rise, right.rise), int64_t(left.height) * right.height);
    return uint32_t(length_of({0, 0, 0}) + clamp(65536 - cosine, 0, 131072));
}

// The edges at a point that have been coded.
struct SeamTally {
    uint8_t seams, edges_left;

    uint32_t context() const { return (seams < 3 ? seams : 3) * 3 + (edges_left < 3 ? edges_left : 3); }
};

// `earlier` has the seams of the layers before.
template <class Coder>
void model_seams(Coder& coder, const Corners& corners, const Layer& layer, const uint8_t* earlier, uint8_t* seams) {
    const auto mark = coder.mark();
    SeamTally* const tallies = coder.template scratch<SeamTally>(corners.vertex_count);
    if (coder.failed()) return;
    for (uint32_t corner = 0; corner < corners.corner_count; corner++) {
        const bool border = corners.twins[corner] == none;
        SeamTally& tally = tallies[corners.vertices[corner]];
        tally.seams += border * 2;
        tally.edges_left += !border;
        if (Coder::reads) seams[corner] = 1;
    }
    const uint32_t kind = layer.attribute.semantic;
    for (uint32_t corner = 0; corner < corners.corner_count; corner++) {
        const uint32_t twin = corners.twins[corner];
        if (twin >= corner) continue;
        SeamTally &start = tallies[corners.vertices[corner]], &end = tallies[corners.vertices[twin]];
        const uint32_t a = start.context(), b = end.context(), ends = a < b ? a * 16 + b : b * 16 + a;
        const uint32_t fold = quarter_octaves(int32_t(fold_at(corners, corner, twin) >> 4));
        const uint32_t before = kind * 2 + earlier[corner];
        const uint32_t contexts[] = {hash(before, fold), hash(before, ends), hash(hash(before, ends), fold / 8)};
        const uint8_t seam = uint8_t(coder.attribute_history->mixer.code(coder, seams[corner], {contexts, 3}, 0, kind));
        seams[corner] = seams[twin] = seam;
        start.seams += seam, end.seams += seam;
        start.edges_left--, end.edges_left--;
    }
    coder.release(mark);
}

}  // namespace pk::attributes
