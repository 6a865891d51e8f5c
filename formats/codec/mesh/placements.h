// Instances within a surface: whole components that are copied to another place, or that were coded in a frame of
// their own, where they are cheaper, and are moved from it.
#pragma once

#include "formats/codec/mesh/assembly.h"
#include "formats/codec/mesh/grid_transform.h"

namespace pk {

struct Placement {
    enum Kind : uint32_t { as_before, copy, move, kind_count };

    Kind kind;           // `as_before` repeats the kind and motion of the placement before it
    uint32_t component;  // the coded ones in order, then each copy
    GridTransform motion;
};

struct Placements {
    static constexpr uint32_t most_fraction_bits = 8;

    uint32_t count;
    uint32_t fraction_bits;  // by which the points of the result are finer than the grid
    Placement* list;
};

// A reader passes empty ones, and gets them in scratch memory.
template <class Coder>
Placements code_placements(Coder& coder, Placements placements) {
    placements.count = code_mesh_field(coder, MeshField::placement_count, placements.count);
    if (placements.count == 0) return {};
    placements.fraction_bits =
        Placements::most_fraction_bits -
        code_mesh_field(coder, MeshField::fraction_bits, Placements::most_fraction_bits - placements.fraction_bits);
    coder.require(placements.fraction_bits <= Placements::most_fraction_bits);
    if constexpr (Coder::reads) placements.list = coder.template scratch<Placement>(placements.count);

    Placement previous = {};
    GridTransform previous_motion = {};
    for (uint32_t i = 0; i < placements.count && !coder.failed(); i++) {
        Placement placement = placements.list[i];
        const uint32_t kind =
            coder.number(placement_stream, placement.kind, uint32_t(PlacementField::kind), previous.kind);
        if (!coder.require(kind < Placement::kind_count && (i > 0 || kind != Placement::as_before))) break;
        placement.kind = Placement::Kind(kind);
        placement.component =
            previous.component +
            uint32_t(code_signed(coder, placement_stream, int32_t(placement.component - previous.component),
                                 uint32_t(PlacementField::component), kind));
        if (kind != Placement::as_before) {
            code_motion(coder, placement.motion, previous_motion);
            previous_motion = placement.motion;
        }
        if constexpr (Coder::reads) placements.list[i] = placement;
        previous = placement;
    }
    return placements;
}

// A face starts a component if its first vertex is new. Returns their number, and fills `components` if it is not null.
inline uint32_t list_components(const Surface& surface, SurfaceRange* components) {
    uint32_t count = 0, seen = 0;
    SurfaceExtent first = {};
    for (uint32_t face = 0; face < surface.face_count; face++) {
        const uint32_t start = surface.face_starts[face], end = surface.face_starts[face + 1];
        if (surface.vertices[start] >= seen) {
            first = {seen, face, start};
            count++;
        }
        for (uint32_t corner = start; corner < end; corner++) {
            if (surface.vertices[corner] >= seen) seen = surface.vertices[corner] + 1;
        }
        if (components)
            components[count - 1] = {first, {seen - first.vertices, face + 1 - first.faces, end - first.corners}};
    }
    return count;
}

// Turns over the faces of a mirrored copy. Each keeps its first edge first, and vertices stay in order of first use.
//
//       3 ---- 2            2 ---- 3
//       |      |     =>     |      |
//       0 ---> 1            1 <--- 0
template <class Coder>
void reverse_range(Coder& coder, Surface& surface, const SurfaceRange& range) {
    struct Corner {
        uint32_t vertex, twin, match, reversed_edge;
    };
    struct Vertex {
        GridPoint point;
        uint32_t renumbered;  // plus 1
    };
    const auto mark = coder.mark();
    Corner* old = coder.template scratch<Corner>(range.size.corners);
    Vertex* old_vertices = coder.template scratch<Vertex>(range.size.vertices);
    if (coder.failed()) return;
    const uint32_t first = range.first.corners, end_face = range.first.faces + range.size.faces;
    for (uint32_t i = 0; i < range.size.vertices; i++) old_vertices[i].point = surface.points[range.first.vertices + i];
    for (uint32_t face = range.first.faces; face < end_face; face++) {
        const uint32_t start = surface.face_starts[face], end = surface.face_starts[face + 1];
        for (uint32_t corner = start; corner < end; corner++) {
            old[corner - first] = {surface.vertices[corner] - range.first.vertices, surface.twins[corner],
                                   surface.matches[corner], corner == start ? start : start + end - corner};
        }
        if (surface.diagonals && surface.diagonals[face]) surface.diagonals[face] ^= 3;
    }

    uint32_t vertex_count = range.first.vertices;
    for (uint32_t face = range.first.faces; face < end_face; face++) {
        const uint32_t start = surface.face_starts[face], end = surface.face_starts[face + 1];
        for (uint32_t corner = start; corner < end; corner++) {
            const uint32_t edge = old[corner - first].reversed_edge, twin = old[edge - first].twin;
            const Corner& source = old[(edge + 1 == end ? start : edge + 1) - first];
            Vertex& vertex = old_vertices[source.vertex];
            if (!vertex.renumbered) {
                surface.points[vertex_count] = vertex.point;
                vertex.renumbered = ++vertex_count;
            }
            surface.vertices[corner] = vertex.renumbered - 1;
            surface.twins[corner] = twin == none ? none : old[twin - first].reversed_edge;
            surface.matches[corner] = source.match;
        }
    }
    coder.release(mark);
}

// `coded` with its points in fractions of a cell, its components moved, and the copies after them.
template <class Coder>
Surface place_components(Coder& coder, const Surface& coded, const Placements& placements) {
    const uint32_t coded_count = list_components(coded, nullptr);
    SurfaceRange* components = coder.template scratch<SurfaceRange>(coded_count + placements.count);
    if (coder.failed()) return {};
    list_components(coded, components);

    // Moves cover no more vertices than were coded, so that all work is in proportion to the memory.
    SurfaceExtent total = extent_of(coded), moved = {};
    uint32_t count = coded_count;
    const Placement* const end = placements.list + placements.count;
    const Placement* action = nullptr;
    for (const Placement* placement = placements.list; placement != end; placement++) {
        if (!coder.require(placement->component < count && moved.vertices <= coded.vertex_count)) return {};
        if (placement->kind != Placement::as_before) action = placement;
        const SurfaceExtent size = components[placement->component].size;
        if (action->kind == Placement::copy) components[count++] = {total, size};
        add_extent(coder, action->kind == Placement::copy ? total : moved, size);
    }

    Surface model = coded;
    model.twins = coded.vertices;  // reverse_range needs twins, whether or not `coded` has any
    Surface whole = start_assembly(coder, total, model);
    if (coder.failed()) return {};
    append_range(coder, whole, coded, {{}, extent_of(coded)});
    scale_points(whole.points, whole.vertex_count, 1u << placements.fraction_bits);
    count = coded_count;
    for (const Placement* placement = placements.list; placement != end && !coder.failed(); placement++) {
        if (placement->kind != Placement::as_before) action = placement;
        SurfaceRange range = components[placement->component];
        if (action->kind == Placement::copy) {
            append_range(coder, whole, whole, range);
            range = components[count++];
            if (action->motion.mirrors()) reverse_range(coder, whole, range);
        }
        move_points(action->motion, whole.points + range.first.vertices, range.size.vertices);
    }
    require_on_grid(coder, whole);
    return whole;
}

}  // namespace pk
