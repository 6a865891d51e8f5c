// Turns a layer's rows into the values that packer.h promises.
#pragma once

#include "formats/codec/attributes/directions.h"
#include "formats/codec/builtins.h"

namespace pk::attributes {

inline float restore_value(int32_t value, float step, uint32_t divisor) {
    return divisor ? float(value) / float(divisor) * step : PK_BIT_CAST(float, float_of_rank(value));
}

// For rows of two columns.
inline void restore_pairs(const int32_t* rows, size_t count, float step, uint32_t divisor, float* values) {
    for (size_t i = 0; i < count; i++) {
        PK_UNROLLED for (size_t column = 0; column < 2; column++) values[2 * i + column] =
            restore_value(rows[3 * i + column], step, divisor);
    }
}

// The curve of IEC 61966-2-1, to within 3e-7. Its x^2.4 is x^2 times the fifth root of that, by Newton's method.
inline float restore_srgb(float level) {
    if (level <= 0.04045f) return level / 12.92f;
    const float x = (level + 0.055f) / 1.055f, square = x * x;
    float root = 0.4f + 0.6f * x;
    for (int step = 0; step < 4; step++) root += 0.2f * (square / (root * root * root * root) - root);
    return square * root;
}

// Sorts a skin's links by weight. The weights become multiples of 2^-23, so that in any order they sum to exactly 1.
// `joints` and `weights` start as zeros. Returns false if the shares are not those of `total`.
inline bool restore_links(const int32_t* joint_row, const int32_t* shares, uint32_t links, uint32_t total,
                          uint32_t* joints, float* weights) {
    float rest = 1;
    for (uint32_t link = 0; link < links && joint_row[link]; link++) {
        if (!trusted && uint32_t(shares[link]) > total) return false;
        const float weight = float(int32_t(float(shares[link]) / float(total) * float((1 << 23) - 1))) / (1 << 23);
        uint32_t place = link;
        for (; place > 0 && weights[place - 1] <= weight; place--) {
            joints[place] = joints[place - 1];
            weights[place] = weights[place - 1];
        }
        joints[place] = uint32_t(joint_row[link]) - 1;
        weights[place] = weight;
        rest -= weight;
    }
    weights[0] += rest;
    return rest >= 0;
}

// Gives `attribute.values` a row for each wedge. Joints stay zeros until their weights come.
template <class Coder>
void restore_layer(Coder& coder, const Corners& corners, Layer& layer, EarlierLayers& earlier, float cell) {
    const uint32_t width = layer.width(), end = layer.wedges.end;
    float* values = coder.template scratch<float>(end * width);
    layer.attribute.values = values;
    layer.directions = coder.template scratch<Direction>(layer.is_direction() ? end : 0);
    if (coder.failed()) return;
    const bool is_srgb =
        coder.template uses<MeshStage::srgb_colors>() && layer.attribute.semantic == PK_COLOR && layer.is_srgb;
    if (layer.is_direction()) {
        DirectionBuilder(corners, layer, earlier, cell).build(values);
    } else if (PK_SIMD && layer.attribute.semantic == PK_UV && layer.divisor) {
        restore_pairs(layer.row(1), end - 1, layer.step, layer.divisor, values + 2);
    } else if (!layer.is_joints()) {
        for (uint32_t wedge = 1; wedge < end; wedge++) {
            const int32_t* const row = layer.row(wedge);
            values += width;
            if (layer.is_weights()) {
                uint32_t* const joints = static_cast<uint32_t*>(const_cast<void*>(layer.before().attribute.values));
                coder.require(restore_links(layer.before().row(wedge), row, width, layer.divisor,
                                            joints + wedge * width, values));
            } else if (built<MeshStage::custom_attributes> && layer.attribute.type != PK_FLOAT) {
                for (uint32_t i = 0; i < width; i++) static_cast<int32_t*>(static_cast<void*>(values))[i] = row[i];
            } else {
                for (uint32_t i = 0; i < width; i++) values[i] = restore_value(row[i], layer.step, layer.divisor);
                if (is_srgb) {
                    for (uint32_t i = 0; i < 3; i++) values[i] = restore_srgb(values[i]);
                }
            }
        }
    }
    earlier.add(layer);
}

}  // namespace pk::attributes
