// What becomes of a finished walk: a surface for the later steps of a batch, or at once a primitive.
#pragma once

#include "formats/codec/mesh/primitive.h"
#include "formats/codec/tiny/front.h"

namespace pk::tiny {

// Only attributes need its twins and matches.
template <class Coder>
Surface list_surface(Coder& coder, const Front& front) {
    const bool has_links = coder.template uses<MeshStage::attributes>();
    const bool has_diagonals = coder.template uses<MeshStage::quads>();
    const Surface surface = {front.point_count,
                             front.face_count,
                             front.corner_count,
                             coder.template scratch<GridPoint>(front.point_count),
                             coder.template scratch<uint32_t>(front.face_count + 1),
                             coder.template scratch<uint32_t>(front.corner_count),
                             has_links ? coder.template scratch<uint32_t>(front.corner_count) : nullptr,
                             has_diagonals ? coder.template scratch<uint8_t>(front.face_count) : nullptr,
                             has_links ? coder.template scratch<uint32_t>(front.corner_count) : nullptr};
    if (coder.failed()) return {};
    for (uint32_t corner = 0, face = 0; corner < front.corner_count; corner++) {
        const Edge& edge = front.edges[corner];
        GridPoint& point = surface.points[surface.vertices[corner] = edge.from->number - 1];
        for (uint32_t axis = 0; axis < 3; axis++) point.axis[axis] = int32_t(edge.from->place.lanes[axis]);
        if (has_links) {
            surface.twins[corner] = edge.twin ? front.number_of(edge.twin) : none;
            surface.matches[corner] = edge.copy_distance ? corner - edge.copy_distance : none;
        }
        if (!edge.size) continue;
        if (has_diagonals) surface.diagonals[face] = edge.diagonal;
        surface.face_starts[++face] = corner + edge.size;
    }
    return surface;
}

// Whether nothing in this build comes between a walk and its primitive, and its input is known to be sound.
constexpr bool fills_directly = specialised && built<MeshStage::tiny_meshes> && !built<MeshStage::attributes> &&
                                !built<MeshStage::parts> && !built<MeshStage::instances> &&
                                !built<MeshStage::subdivision> && !built<MeshStage::lists> &&
                                !built<MeshStage::shared_surfaces>;

// What list_surface, fill_positions and fill_faces would make, in less code.
template <class Coder>
void fill_primitive(Coder& coder, const Front& front, const MeshGrid& grid, pk_primitive& primitive) {
    primitive.attribute_count = 1;
    primitive.vertex_count = front.point_count;
    primitive.index_count = front.corner_count + 2 * front.split_count;
    primitive.face_count = front.face_count + front.split_count;
    pk_attribute* const attribute = coder.template keep<pk_attribute>(1);
    Position* const positions = coder.template keep<Position>(primitive.vertex_count);
    uint32_t* indices = coder.template keep<uint32_t>(primitive.index_count);
    uint32_t* sizes = built<MeshStage::polygons> ? coder.template keep<uint32_t>(primitive.face_count) : nullptr;
    describe_positions(*attribute, positions);
    primitive.attributes = attribute;
    primitive.indices = indices;
    primitive.face_sizes = sizes;

    for (const Edge* face = front.edges; face->size; face += face->size) {
        // The second half of a quad starts at the corner where the first ends.
        const uint32_t diagonal = built<MeshStage::quads> ? face->diagonal : 0, size = diagonal ? 3 : face->size;
        const Edge* next = diagonal == 2 ? face + 1 : face;
        for (uint32_t halves = diagonal ? 2 : 1; halves > 0; halves--) {
            const Edge* corner = next;
            for (uint32_t left = size; left > 0; left--, corner = corner->next) {
                next = corner;
                Position& position = positions[*indices++ = corner->from->number - 1];
                for (uint32_t axis = 0; axis < 3; axis++)
                    position.axis[axis] =
                        coordinate_of(coder, grid, grid.cell(), axis, int32_t(corner->from->place.lanes[axis]));
            }
            if constexpr (built<MeshStage::polygons>) *sizes++ = size;
        }
    }
    if constexpr (built<MeshStage::polygons>)
        settle_face_size(primitive);
    else
        primitive.face_size = 3;
}

}  // namespace pk::tiny
