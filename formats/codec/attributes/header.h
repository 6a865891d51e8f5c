// The header of a layer.
#pragma once

#include "formats/codec/attributes/layer.h"
#include "formats/codec/builtins.h"

namespace pk::attributes {

// What a header stores its differences from. The divisors are those of the default options.
struct Usual {
    uint16_t divisor;
    uint16_t width;
    uint16_t width_choices;  // none in a build without the stage
};
constexpr Usual usuals[PK_CUSTOM + 1] = {
    {1, 3, built<MeshStage::morphs>},
    {67, 3, built<MeshStage::normals>},
    {67, 4, built<MeshStage::normals> ? built<MeshStage::tangents> : false},
    {4095, 2, 1},
    {255, 3, 2},
    {1, 1, built<MeshStage::skins> ? widest_row : 0},
    {255, 1, built<MeshStage::skins> ? widest_row : 0},
    {1, 1, built<MeshStage::custom_attributes> ? widest_row : 0},
};

template <class Coder>
const char* code_attribute_name(Coder& coder, const char* name) {
    uint32_t length = 0;
    if constexpr (!Coder::reads) {
        while (name[length]) length++;
    }
    length = coder.number(name_stream, length, 1) & 0xffffff;
    char* const copy = coder.template keep<char>(length + 1);
    for (uint32_t i = 0; i < length && !coder.failed(); i++) {
        copy[i] = char(coder.byte(name_stream, Coder::reads ? 0 : uint8_t(name[i])));
    }
    return copy;
}

// Codes fields one after another, each XOR its usual value.
template <class Coder>
struct HeaderFields {
    Coder& coder;
    uint32_t semantic = 0, field = 1;

    uint32_t operator()(uint32_t value, uint32_t usual = 0) {
        return coder.number(header_stream, value ^ usual, field++, semantic) ^ usual;
    }
};

template <class Coder>
void code_header(Coder& coder, Layer& layer, float cell, uint32_t target_count) {
    pk_attribute& attribute = layer.attribute;
    const pk_attribute& before = layer.before().attribute;
    HeaderFields<Coder> code = {coder};
    const uint32_t semantic = code.semantic = code(attribute.semantic) % (PK_CUSTOM + 1);
    const Usual& usual = usuals[semantic];
    attribute.semantic = pk_semantic(semantic);

    uint32_t target = 0;
    float step = 1;
    if (coder.template uses<MeshStage::morphs>()) {
        target = code(uint32_t(attribute.target + 1), uint32_t(before.target + 1));
        const uint32_t usual_step = PK_BIT_CAST(uint32_t, semantic == PK_POSITION ? cell : 1.0f);
        step = PK_BIT_CAST(float, code(PK_BIT_CAST(uint32_t, layer.step), usual_step));
    }
    attribute.target = int32_t(target - 1);
    layer.step = step;
    const uint32_t least_width = usual.width - (layer.is_tangent() && layer.is_morph());
    const uint32_t more_width = code(attribute.width - least_width);
    attribute.width = least_width + more_width;
    attribute.set = code(attribute.set);
    layer.divisor = code(layer.divisor, usual.divisor);
    layer.usual_axis = code(layer.usual_axis);
    coder.require(more_width < usual.width_choices && target <= target_count && (target || semantic != PK_POSITION));

    if (built<MeshStage::custom_attributes> && semantic == PK_CUSTOM) {
        attribute.type = pk_type(code(attribute.type) % (PK_INT32 + 1));
        attribute.name = code_attribute_name(coder, attribute.name);
    } else {
        attribute.type = layer.is_joints() ? PK_UINT32 : PK_FLOAT;
        attribute.name = "";
    }
    coder.require(layer.divisor || !(layer.is_direction() || layer.is_weights()));
    coder.require(!layer.is_weights() ||
                  (before.width == attribute.width && before.target < 0 && !(before.set | attribute.set | target)));
}

}  // namespace pk::attributes
