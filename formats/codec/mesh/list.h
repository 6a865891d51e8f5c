// The simple coding, for points, lines and faces that keep their order: each index and each point as its difference
// from the one before. The stream profiles keep each axis apart, and its low bytes from the rest.
#pragma once

#include "formats/codec/mesh/fields.h"
#include "formats/codec/mesh/surface.h"

namespace pk {

// How many bits `value` has.
constexpr uint32_t list_magnitude(uint32_t value) {
    uint32_t bits = 0;
    for (; value; value >>= 1) bits++;
    return bits;
}

// The size that all faces have, or 0.
inline uint32_t common_face_size(const Surface& list) {
    const uint32_t size = list.face_starts[1];
    for (uint32_t face = 1; face < list.face_count; face++) {
        if (list.face_starts[face + 1] - list.face_starts[face] != size) return 0;
    }
    return size;
}

template <class Coder>
void code_list_sizes(Coder& coder, Surface& list) {
    constexpr uint32_t most_corners = 1u << 30;
    const uint32_t common = code_mesh_field(coder, MeshField::face_size, Coder::reads ? 0 : common_face_size(list));
    uint32_t size = common;
    list.corner_count = 0;
    for (uint32_t face = 0; face < list.face_count && !coder.failed(); face++) {
        if (common == 0) {
            size = coder.number(list_index_stream, list.face_starts[face + 1] - list.corner_count, 0, size);
            coder.require(size >= 3);
        }
        coder.require(size <= most_corners - list.corner_count);
        list.corner_count += size;
        if constexpr (Coder::reads) list.face_starts[face + 1] = list.corner_count;
    }
}

template <class Coder>
void code_list_indices(Coder& coder, const Surface& list) {
    bool in_sequence = true;
    if constexpr (!Coder::reads) {
        for (uint32_t corner = 0; in_sequence && corner < list.corner_count; corner++) {
            in_sequence = list.vertices[corner] == corner;
        }
    }
    in_sequence = code_mesh_field(coder, MeshField::in_sequence, in_sequence);

    uint32_t vertex = 0, last_step = 0, step_before = 0;
    for (uint32_t corner = 0; corner < list.corner_count && !coder.failed(); corner++) {
        if (in_sequence) {
            vertex = corner;
        } else {
            const uint32_t step = coder.number(list_index_stream, zigzag(int32_t(list.vertices[corner] - vertex)), 1,
                                               last_step << 12 ^ step_before);
            vertex += uint32_t(unzigzag(step));
            step_before = last_step;
            last_step = step;
        }
        coder.require(vertex < list.vertex_count);
        if constexpr (Coder::reads) list.vertices[corner] = vertex;
    }
}

template <class Coder>
void code_list_points(Coder& coder, const Surface& list) {
    uint32_t point[3] = {}, steps[3] = {};
    for (uint32_t vertex = 0; vertex < list.vertex_count && !coder.failed(); vertex++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            uint32_t step = zigzag(int32_t(uint32_t(list.points[vertex].axis[axis]) - point[axis]));
            if constexpr (Coder::modelled) {
                const uint32_t hint = list_magnitude(steps[axis]) << 6 | list_magnitude(steps[(axis + 2) % 3]);
                step = steps[axis] = coder.number(first_list_low_stream + axis, step, 0, hint);
            } else {
                const uint32_t low = coder.byte(first_list_low_stream + axis, uint8_t(step));
                step = coder.number(first_list_high_stream + axis, step >> 8) << 8 | low;
            }
            point[axis] += uint32_t(unzigzag(step));
            coder.require(point[axis] + grid_limit <= 2u * grid_limit);
            if constexpr (Coder::reads) list.points[vertex].axis[axis] = int32_t(point[axis]);
        }
    }
}

// A list is a surface without twins, diagonals or matches, whose faces may also be all points or all segments. A reader
// passes an empty one, and gets one in scratch memory.
template <class Coder>
Surface code_list(Coder& coder, Surface list) {
    list.vertex_count = code_mesh_field(coder, MeshField::vertex_count, list.vertex_count);
    list.face_count = code_mesh_field(coder, MeshField::face_count, list.face_count, list.vertex_count);
    if (!coder.require(list.face_count - 1 < none - 1)) return {};
    if constexpr (Coder::reads) {
        list.points = coder.template scratch<GridPoint>(list.vertex_count);
        list.face_starts = coder.template scratch<uint32_t>(list.face_count + 1);
        if (coder.failed()) return {};
    }
    coder.account(Topic::faces);
    code_list_sizes(coder, list);
    if constexpr (Coder::reads) list.vertices = coder.template scratch<uint32_t>(list.corner_count);
    if (coder.failed()) return {};
    code_list_indices(coder, list);
    coder.account(Topic::positions);
    code_list_points(coder, list);
    return list;
}

}  // namespace pk
