// What the coders of rows share: how one row speaks for another, and which of its values need no coding.
#pragma once

#include "formats/codec/attributes/layer.h"

namespace pk::attributes {

constexpr int32_t wrapping_sum(int32_t a, int32_t b) { return int32_t(uint32_t(a) + uint32_t(b)); }
constexpr int32_t wrapping_difference(int32_t a, int32_t b) { return int32_t(uint32_t(a) - uint32_t(b)); }

// What the row of `wedge` suggests for `row[column]`, given the columns before. That is its own value there, but skins
// are compared joint by joint: it suggests its next joint, and its weight for the same joint.
inline int32_t suggestion(const Layer& layer, uint32_t wedge, const int32_t* row, uint32_t column) {
    const int32_t* const other = layer.row(wedge);
    if (!layer.is_skin() || column == 0) return other[column];
    const uint32_t links = layer.attribute.width;
    for (uint32_t link = 0; link < links; link++) {
        if (column < links && other[link] < row[column - 1]) return other[link];
        if (column >= links && other[link] == row[column - links]) return other[links + link];
    }
    return 0;
}

// Sets `row[column]` if the columns before it leave no choice: a skin's joints after the first zero, and the weight of
// its last joint.
inline bool fill_implied(const Layer& layer, int32_t* row, uint32_t column) {
    if (!layer.is_skin() || column == 0) return false;
    const uint32_t links = layer.attribute.width;
    if (column < links) return row[column - 1] == 0;
    if (column + 1 < layer.width && row[column + 1 - links] != 0) return false;
    int32_t rest = int32_t(layer.divisor);
    for (uint32_t before = links; before < column; before++) rest = wrapping_difference(rest, row[before]);
    row[column] = rest;
    return true;
}

// The wedge that is nearest to `wedge` among those before it.
inline uint32_t nearest_wedge(const Wedges& wedges, const Gate& gate, uint32_t wedge) {
    return gate.near == none ? wedge - 1 : wedges.of_corners[gate.near];
}

}  // namespace pk::attributes
