// The header of a layer.
#pragma once

#include "formats/codec/attributes/layer.h"

namespace pk::attributes {

// By pk_semantic. A header stores its differences from these, and the divisors are those of the default options.
constexpr uint8_t usual_widths[PK_CUSTOM + 1] = {3, 3, 4, 2, 3, 0, 1, 1};
constexpr uint16_t usual_divisors[PK_CUSTOM + 1] = {1, 67, 67, 4095, 255, 0, 255, 1};

template <class Coder>
const char* code_attribute_name(Coder& coder, const char* name) {
    uint32_t length = 0;
    if constexpr (!Coder::reads) {
        while (name[length]) length++;
    }
    length = coder.number(name_stream, length, 1);
    char* const copy = coder.require(length < none) ? coder.template keep<char>(length + 1) : nullptr;
    for (uint32_t i = 0; i < length && !coder.failed(); i++) {
        copy[i] = char(coder.byte(name_stream, Coder::reads ? 0 : uint8_t(name[i])));
    }
    return copy;
}

// Whether the file's stages cover the layer, and its width is one that packer.h promises.
template <class Coder>
bool is_valid(const Coder& coder, const Layer& layer) {
    const pk_attribute& attribute = layer.attribute;
    const uint32_t width = attribute.width;
    const bool morph = attribute.target >= 0;
    switch (attribute.semantic) {
        case PK_POSITION: return width == 3 && morph;
        case PK_NORMAL: return width == 3 && layer.divisor && coder.template uses<MeshStage::normals>();
        case PK_TANGENT:
            return width == 4u - morph && layer.divisor && coder.template uses<MeshStage::normals>() &&
                   coder.template uses<MeshStage::tangents>();
        case PK_UV: return width == 2;
        case PK_COLOR: return width == 3 || width == 4;
        case PK_WEIGHTS:
            return width - 1 < widest_row / 2 && !morph && layer.divisor - 1 < 1u << 20 &&
                   coder.template uses<MeshStage::skins>();
        case PK_CUSTOM: return width - 1 < widest_row && coder.template uses<MeshStage::custom_attributes>();
        default: return false;
    }
}

// `last_target` is that of the layer before.
template <class Coder>
void code_header(Coder& coder, Layer& layer, int32_t last_target, float cell, uint32_t target_count) {
    pk_attribute& attribute = layer.attribute;
    const uint32_t semantic = coder.number(header_stream, attribute.semantic, 1);
    if (!coder.require(semantic <= PK_CUSTOM)) return;
    attribute.semantic = pk_semantic(semantic);
    uint32_t field = 2;
    const auto code = [&](uint32_t value, uint32_t usual) {
        return coder.number(header_stream, value ^ usual, field++, semantic) ^ usual;
    };
    attribute.set = code(attribute.set, 0);
    attribute.width = code(attribute.width, usual_widths[semantic]);
    layer.divisor = code(layer.divisor, usual_divisors[semantic]);
    layer.usual_axis = code(layer.usual_axis, 0);
    const uint32_t seams = code(uint32_t(layer.seams), 0);
    layer.seams = Seams(seams);

    uint32_t later_targets = 0;
    float step = 1;
    if (coder.template uses<MeshStage::morphs>()) {
        later_targets = code(uint32_t(attribute.target - last_target), 0);
        if (semantic == PK_POSITION) {
            step = __builtin_bit_cast(
                float, code(__builtin_bit_cast(uint32_t, layer.step), __builtin_bit_cast(uint32_t, cell)));
        }
    }
    if (!coder.require(later_targets <= target_count - uint32_t(last_target + 1) && step > 0 && step < 1e37f)) return;
    attribute.target = last_target + int32_t(later_targets);
    layer.step = step;

    if (coder.template uses<MeshStage::custom_attributes>() && semantic == PK_CUSTOM) {
        const uint32_t type = code(attribute.type, PK_FLOAT);
        if (!coder.require(type <= PK_INT32)) return;
        attribute.type = pk_type(type);
        attribute.name = code_attribute_name(coder, attribute.name);
    } else {
        attribute.name = "";
    }
    coder.require(seams <= uint32_t(Seams::of_all_before) && is_valid(coder, layer));
    classify(layer);
}

}  // namespace pk::attributes
