// What the coders of rows share: how one row speaks for another, and which of its values need no coding.
#pragma once

#include "formats/codec/attributes/layer.h"

namespace pk::attributes {

// What the row of `other` suggests for a column of `wedge`, given the columns before. That is its own value there, but
// skins are compared joint by joint: it suggests its next lower joint, and its weight for the same joint.
inline int32_t suggestion(const Layer& layer, uint32_t wedge, int32_t column, uint32_t other) {
    const int32_t* const values = layer.row(other);
    const bool weights = layer.is_weights();
    if (!(weights ? column >= 0 : layer.is_joints() && column > 0)) return values[column];
    const Layer& joints = weights ? layer.before() : layer;
    const int32_t joint = joints.row(wedge)[column - !weights];
    for (uint32_t link = 0; link < layer.width(); link++) {
        const int32_t others_joint = joints.row(other)[link];
        if (weights ? others_joint == joint : others_joint < joint) return values[link];
    }
    return 0;
}

// Sets a column if those before it leave no choice, as they do for the weight of a skin's last joint.
inline bool fill_implied(const Layer& layer, uint32_t wedge, int32_t column) {
    if (!layer.is_weights() || column < 0) return false;
    if (uint32_t(column) + 1 < layer.width() && layer.before().row(wedge)[column + 1]) return false;
    int32_t* const row = layer.row(wedge);
    row[column] = int32_t(layer.divisor);
    for (int32_t before = 0; before < column; before++) row[column] = wrapping_difference(row[column], row[before]);
    return true;
}

// The wedge that is nearest to `wedge` among those before it.
inline uint32_t nearest_wedge(const Wedges& wedges, const Gate& gate, uint32_t wedge) {
    return gate.known ? wedges.of_corners[gate.near] : wedge - 1;
}

}  // namespace pk::attributes
