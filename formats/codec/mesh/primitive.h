// From a decoded surface to the arrays of a pk_primitive.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/mesh/grid.h"
#include "formats/codec/mesh/surface.h"
#include "formats/codec/mesh/vertices.h"
#include "formats/codec/simd.h"

namespace pk {

struct Position {
    float axis[3];
};

// `unit` is the length of one of the `steps`.
template <class Coder>
float coordinate_of(const Coder& coder, const MeshGrid& grid, double unit, uint32_t axis, int32_t steps) {
    const double value = steps * unit;
    return float(coder.template uses<MeshStage::anchors>() ? value + grid.anchor(axis) * grid.cell() : value);
}

// `attribute` starts as zeros.
inline void describe_positions(pk_attribute& attribute, const Position* positions) {
    static_assert(PK_POSITION == 0 && PK_FLOAT == 0);
    attribute.values = positions;
    attribute.name = "";
    attribute.width = 3;
    attribute.target = -1;
}

// `unit` is the length of one step of the surface's points.
template <class Coder>
void fill_positions(Coder& coder, const Vertices& vertices, const Surface& surface, const MeshGrid& grid, double unit) {
    Position* positions = coder.template keep<Position>(vertices.count);
    if (coder.failed()) return;
    for (uint32_t vertex = 0; vertex < vertices.count; vertex++) {
        const GridPoint& point = surface.points[vertices.point_of(vertex)];
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) positions[vertex].axis[axis] =
            coordinate_of(coder, grid, unit, axis, point.axis[axis]);
    }
    describe_positions(vertices.attributes[0], positions);
}

// Sets `face_size` from `face_sizes`, which it drops if all are the same.
inline void settle_face_size(pk_primitive& primitive) {
    primitive.face_size = 0;
    for (size_t face = primitive.face_count; face-- > 0;) {
        if (primitive.face_sizes[face] != primitive.face_sizes[0]) return;
    }
    primitive.face_size = primitive.face_sizes[0];
    primitive.face_sizes = nullptr;
}

// As fill_faces does where no quad is split, but sooner.
inline void copy_faces(pk_primitive& primitive, const Surface surface, const uint32_t* PK_RESTRICT of_corners,
                       uint32_t* PK_RESTRICT indices, uint32_t* sizes) {
    for (size_t corner = 0; corner < surface.corner_count; corner++) indices[corner] = of_corners[corner];
    if (!sizes) return;
    for (size_t face = 0; face < surface.face_count; face++)
        sizes[face] = surface.face_starts[face + 1] - surface.face_starts[face];
    settle_face_size(primitive);
}

// The faces as the source had them: a quad that was two triangles becomes those again. Each corner of the surface
// gives the index that it has in `of_corners`.
template <class Coder>
void fill_faces(Coder& coder, pk_primitive& primitive, const Surface& surface, const uint32_t* of_corners) {
    const uint8_t* diagonals = coder.template uses<MeshStage::quads>() ? surface.diagonals : nullptr;
    uint32_t split_count = 0;
    if (diagonals) {
        for (size_t face = surface.face_count; face-- > 0;) split_count += diagonals[face] != 0;
    }
    primitive.face_count = surface.face_count + split_count;
    primitive.index_count = surface.corner_count + 2 * split_count;
    primitive.face_size = 3;

    const bool any_size = coder.template uses<MeshStage::polygons>();
    uint32_t* indices = coder.template keep<uint32_t>(primitive.index_count);
    uint32_t* sizes = any_size ? coder.template keep<uint32_t>(primitive.face_count) : nullptr;
    if (!coder.require(primitive.face_count > 0)) return;
    primitive.indices = indices;
    primitive.face_sizes = sizes;
    if (PK_SIMD && !split_count && (any_size || surface.corner_count == 3 * surface.face_count))
        return copy_faces(primitive, surface, of_corners, indices, sizes);
    for (uint32_t face = 0; face < surface.face_count; face++) {
        const uint32_t* corners = of_corners + surface.face_starts[face];
        const uint32_t size = surface.face_starts[face + 1] - surface.face_starts[face];
        if (diagonals && diagonals[face]) {
            if (!coder.require(size == 4)) return;
            const uint32_t turn = diagonals[face] >> 1;
            PK_FULLY_UNROLLED for (uint32_t i = 0; i < 6; i++)* indices++ = corners[(turn + i - (i > 2)) & 3];
            if (any_size) {
                for (uint32_t half = 0; half < 2; half++) *sizes++ = 3;
            }
        } else {
            if (!coder.require(any_size || size == 3)) return;
            if (any_size) *sizes++ = size;
            for (uint32_t left = size; left > 0; left--) *indices++ = *corners++;
        }
    }
    if (any_size) settle_face_size(primitive);
}

}  // namespace pk
