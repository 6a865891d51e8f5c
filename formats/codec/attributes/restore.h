// Turns layers into the arrays of packer.h.
#pragma once

#include "formats/codec/attributes/directions.h"
#include "formats/codec/attributes/vertices.h"

namespace pk::attributes {

inline float restore_value(int32_t value, float step, uint32_t divisor) {
    return divisor ? float(value) / float(divisor) * step : __builtin_bit_cast(float, float_of_rank(value));
}

// Sorts a skin's row by weight. The weights become multiples of 2^-23, so that in any order they sum to exactly 1.
// Returns false if the row is not a skin's.
inline bool restore_links(const int32_t* row, uint32_t links, uint32_t total, uint32_t* joints, float* weights) {
    constexpr float fraction = 1.0f / (1 << 23);
    const float scale = float((1 << 23) - 1) / float(total);
    float rest = 1;
    for (uint32_t link = 0; link < links && (link == 0 || row[link]); link++) {
        const uint32_t joint = uint32_t(row[link]) - 1, share = uint32_t(row[links + link]);
        if (!trusted && (joint >= joint_limit || share > total)) return false;
        const float weight = float(int32_t(float(share) * scale)) * fraction;
        uint32_t place = link;
        for (; place > 0 && weights[place - 1] <= weight; place--) {
            joints[place] = joints[place - 1];
            weights[place] = weights[place - 1];
        }
        joints[place] = joint;
        weights[place] = weight;
        rest -= weight;
    }
    weights[0] += rest;
    return rest >= 0;
}

inline void restore_direction(const Layer& layer, uint32_t corner, float* values) {
    Real3 direction = layer.direction_at(corner);
    const int32_t* const row = layer.row_at(corner);
    if (layer.is_morph()) {
        if ((uint32_t(row[axis_column]) ^ layer.usual_axis) == from_base && !row[across_column] && !row[along_column])
            return;
        if (layer.base) direction = direction - layer.base->direction_at(corner);
    }
    values[0] = direction.x;
    values[1] = direction.y;
    values[2] = direction.z;
    if (layer.is_tangent() && !layer.is_morph()) values[3] = row[handedness_column] ? -1 : 1;
}

// Appends a layer to `vertices.attributes`. `firsts` has a corner of each vertex.
template <class Coder>
void restore_layer(Coder& coder, const Layer& layer, const uint32_t* firsts, Vertices& vertices) {
    const uint32_t width = layer.attribute.width;
    if (!coder.require(vertices.count <= none / width)) return;
    uint32_t* const joints = layer.is_skin() ? coder.template keep<uint32_t>(vertices.count * width) : nullptr;
    float* values = coder.template keep<float>(vertices.count * width);
    if (coder.failed()) return;
    if (joints) vertices.attributes[vertices.attribute_count++] = {joints, "", PK_JOINTS, PK_UINT32, width, 0, -1};
    (vertices.attributes[vertices.attribute_count++] = layer.attribute).values = values;

    for (uint32_t vertex = 0; vertex < vertices.count; vertex++, values += width) {
        const int32_t* const row = layer.row_at(firsts[vertex]);
        if (layer.is_direction()) {
            restore_direction(layer, firsts[vertex], values);
        } else if (joints) {
            coder.require(restore_links(row, width, layer.divisor, joints + vertex * width, values));
        } else if (built<MeshStage::custom_attributes> && layer.attribute.type != PK_FLOAT) {
            for (uint32_t i = 0; i < width; i++) static_cast<int32_t*>(static_cast<void*>(values))[i] = row[i];
        } else {
            for (uint32_t i = 0; i < width; i++) values[i] = restore_value(row[i], layer.step, layer.divisor);
        }
    }
}

}  // namespace pk::attributes
