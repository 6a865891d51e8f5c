// The streams of a scene, and the fields that tell its numbers apart for the `min` profile's model.
#pragma once

#include "formats/codec/coder.h"

namespace pk {

constexpr Stream scene_structure_stream = first_scene_stream;
constexpr Stream scene_text_stream = first_scene_stream + 1;
constexpr Stream scene_real_stream = first_scene_stream + 2;

enum class SceneField : uint32_t {
    count,
    kind,
    starts_block,
    levels_up,
    item,
    skin,
    has_matrix,
    joint,
    derived,
    reference,
    size,
    texture,
    option,
    digits,
    decimal,
    sign,
    largest,
    // Each of these three is followed by one field for each VectorField.
    source,
    exponent = source + 8,
    mantissa = exponent + 8,
    // This is followed by one for each TextField.
    has_text = mantissa + 8,
};

template <class Coder>
uint32_t code_field(Coder& coder, SceneField field, uint32_t value, uint32_t hint = 0) {
    return coder.number(scene_structure_stream, value, uint32_t(field), hint);
}

// An index below `limit`, or -1. It is cheapest when it follows `previous`, which it then replaces.
template <class Coder>
int32_t code_reference(Coder& coder, SceneField field, int32_t index, uint32_t limit, uint32_t& previous) {
    const uint32_t code = code_field(coder, field, index < 0 ? 0 : zigzag(int32_t(uint32_t(index) - previous - 1)) + 1);
    if (code == 0) return -1;
    previous += uint32_t(unzigzag(code - 1)) + 1;
    return coder.require(previous < limit) ? int32_t(previous) : -1;
}

// Codes the length of one of the scene's arrays, and returns the array for its elements to be coded. After a failure
// the length is 0.
template <class Coder, class T>
T* code_array(Coder& coder, const T*& array, uint32_t& count) {
    count = code_field(coder, SceneField::count, count);
    if constexpr (Coder::reads) array = coder.template keep<T>(count);
    if (coder.failed()) count = 0;
    return const_cast<T*>(array);
}

}  // namespace pk
