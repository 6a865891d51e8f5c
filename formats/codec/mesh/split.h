// Primitives that were coded as one surface, so that they share their borders, mirrors and copies. An attribute
// without a name says which primitive each vertex is in. Sorting by it leaves each a stretch of the same arrays.
#pragma once

#include "formats/codec/mesh/primitive.h"

namespace pk {

// Where one primitive's stretches start; while they are being filled, where its next element goes.
struct PrimitiveStarts {
    uint32_t vertex, face, index;
};

// Takes the numbers of the primitives out of `whole`'s attributes. Returns null if it has none.
inline const uint32_t* take_primitive_numbers(pk_primitive& whole, pk_attribute* attributes) {
    for (uint32_t i = whole.attribute_count; i-- > 1;) {
        const pk_attribute found = attributes[i];
        if (found.semantic != PK_CUSTOM || found.type == PK_FLOAT || found.width != 1 || *found.name) continue;
        for (whole.attribute_count--; i < whole.attribute_count; i++) attributes[i] = attributes[i + 1];
        return static_cast<const uint32_t*>(found.values);
    }
    return nullptr;
}

// Moves row i of the values, which are still the loader's to change, to row `places[i]`.
template <class Coder>
void reorder_rows(Coder& coder, const pk_attribute& attribute, const uint32_t* places, uint32_t count) {
    const auto mark = coder.mark();
    const size_t row_size = size_t(attribute.width) * 4;
    uint8_t* values = static_cast<uint8_t*>(const_cast<void*>(attribute.values));
    uint8_t* old = coder.template scratch<uint8_t>(row_size * count);
    if (coder.failed()) return;
    for (size_t i = 0; i < row_size * count; i++) old[i] = values[i];
    for (uint32_t row = 0; row < count; row++) {
        for (size_t i = 0; i < row_size; i++) values[places[row] * row_size + i] = *old++;
    }
    coder.release(mark);
}

// Counts each primitive's vertices, faces and indices, and checks that each face is within one of them.
template <class Coder>
void count_shares(Coder& coder, const pk_primitive& whole, const uint32_t* numbers, pk_primitive* primitives,
                  uint32_t count) {
    for (uint32_t vertex = 0; vertex < whole.vertex_count; vertex++) {
        if (!coder.require(numbers[vertex] < count)) return;
        primitives[numbers[vertex]].vertex_count++;
    }
    const uint32_t* index = whole.indices;
    for (uint32_t face = 0; face < whole.face_count; face++) {
        const uint32_t size = whole.face_size ? whole.face_size : whole.face_sizes[face], number = numbers[*index];
        primitives[number].face_count++;
        primitives[number].index_count += size;
        for (uint32_t i = 0; i < size; i++) coder.require(numbers[*index++] == number);
    }
}

// Points each primitive at its stretches of `whole`'s arrays, and says in `starts` where those are.
template <class Coder>
void share_out_arrays(Coder& coder, const pk_primitive& whole, pk_primitive* primitives, PrimitiveStarts* starts,
                      uint32_t count) {
    PrimitiveStarts next = {};
    for (uint32_t number = 0; number < count; number++) {
        pk_primitive& primitive = primitives[number];
        pk_attribute* attributes = coder.template keep<pk_attribute>(whole.attribute_count);
        if (!coder.require(primitive.face_count > 0)) return;
        for (uint32_t i = 0; i < whole.attribute_count; i++) {
            attributes[i] = whole.attributes[i];
            attributes[i].values =
                static_cast<const uint32_t*>(attributes[i].values) + size_t(next.vertex) * attributes[i].width;
        }
        primitive.attributes = attributes;
        primitive.attribute_count = whole.attribute_count;
        primitive.indices = whole.indices + next.index;
        primitive.face_size = whole.face_size;
        if (!whole.face_size) primitive.face_sizes = whole.face_sizes + next.face;
        starts[number] = next;
        next = {next.vertex + primitive.vertex_count, next.face + primitive.face_count,
                next.index + primitive.index_count};
    }
}

// Sorts the faces by primitive, and makes their indices relative to its first vertex.
template <class Coder>
void reorder_faces(Coder& coder, const pk_primitive& whole, const uint32_t* numbers, const uint32_t* places,
                   const pk_primitive* primitives, PrimitiveStarts* next) {
    uint32_t* old_indices = coder.template scratch<uint32_t>(whole.index_count);
    uint32_t* old_sizes = coder.template scratch<uint32_t>(whole.face_count);
    if (coder.failed()) return;
    for (uint32_t i = 0; i < whole.index_count; i++) old_indices[i] = whole.indices[i];
    for (uint32_t face = 0; face < whole.face_count; face++)
        old_sizes[face] = whole.face_size ? whole.face_size : whole.face_sizes[face];
    for (uint32_t face = 0; face < whole.face_count; face++) {
        const uint32_t number = numbers[*old_indices];
        const uint32_t first_vertex = next[number].vertex - primitives[number].vertex_count;
        if (!whole.face_size) const_cast<uint32_t*>(whole.face_sizes)[next[number].face++] = old_sizes[face];
        for (uint32_t i = 0; i < old_sizes[face]; i++) {
            const_cast<uint32_t*>(whole.indices)[next[number].index++] = places[*old_indices++] - first_vertex;
        }
    }
}

// `attributes` are those of `whole`. The `primitives` have only their labels so far.
template <class Coder>
void split_primitive(Coder& coder, pk_primitive whole, pk_attribute* attributes, pk_primitive* primitives,
                     uint32_t count) {
    const uint32_t* numbers = take_primitive_numbers(whole, attributes);
    PrimitiveStarts* next = coder.template scratch<PrimitiveStarts>(count);
    uint32_t* places = coder.template scratch<uint32_t>(whole.vertex_count);
    if (!coder.require(numbers != nullptr)) return;
    count_shares(coder, whole, numbers, primitives, count);
    if (!coder.failed()) share_out_arrays(coder, whole, primitives, next, count);
    if (coder.failed()) return;

    for (uint32_t vertex = 0; vertex < whole.vertex_count; vertex++) places[vertex] = next[numbers[vertex]].vertex++;
    for (uint32_t i = 0; i < whole.attribute_count; i++) reorder_rows(coder, attributes[i], places, whole.vertex_count);
    reorder_faces(coder, whole, numbers, places, primitives, next);
    if (whole.face_size || coder.failed()) return;
    for (uint32_t number = 0; number < count; number++) settle_face_size(primitives[number]);
}

}  // namespace pk
