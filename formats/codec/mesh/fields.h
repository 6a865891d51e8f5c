// The streams and fields of a mesh, outside its surfaces and attributes.
#pragma once

#include "formats/codec/coder.h"

namespace pk {

constexpr Stream mesh_header_stream = first_mesh_stream;
constexpr Stream placement_stream = first_mesh_stream + 1;
constexpr Stream list_index_stream = first_mesh_stream + 2;
constexpr Stream first_list_low_stream = first_mesh_stream + 3;   // one for each axis
constexpr Stream first_list_high_stream = first_mesh_stream + 6;  // one for each axis
constexpr Stream detail_gap_stream = first_mesh_stream + 22;
constexpr Stream detail_stream = first_mesh_stream + 23;

// No coordinate of a surface is larger.
constexpr int32_t grid_limit = 1 << 29;

enum class MeshField : uint32_t {
    primitive_count,
    material,
    has_text,
    repeat,
    cell_mantissa,
    cell_exponent,
    anchor,
    anchor_fraction,
    has_origin,
    origin,
    batch_size,
    is_list,
    part_count,
    part_cells,
    vertex_count,
    face_count,
    face_size,
    in_sequence,
    placement_count,
    fraction_bits,
    levels,
    scheme,
    detail_step,
    detail_count,
};

template <class Coder>
uint32_t code_mesh_field(Coder& coder, MeshField field, uint32_t value, uint32_t hint = 0) {
    return coder.number(mesh_header_stream, value, uint32_t(field), hint);
}

// A number that is at least 1, and is 1 without being stored unless the file uses `stage`.
template <MeshStage stage, class Coder>
uint32_t code_mesh_count(Coder& coder, MeshField field, uint32_t count) {
    if (!coder.template uses<stage>()) return 1;
    count = code_mesh_field(coder, field, count - 1) + 1;
    coder.require(count != 0);
    return count;
}

}  // namespace pk
