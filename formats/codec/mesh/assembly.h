// Builds one surface from ranges of others. Each function takes a coder only for its memory and its checks.
#pragma once

#include "formats/codec/mesh/fields.h"
#include "formats/codec/mesh/surface.h"

namespace pk {

// Counts of a surface's elements, or a place among them.
struct SurfaceExtent {
    uint32_t vertices, faces, corners;
};

// Faces that share no vertex or edge with any others.
struct SurfaceRange {
    SurfaceExtent first, size;
};

inline SurfaceExtent extent_of(const Surface& surface) {
    return {surface.vertex_count, surface.face_count, surface.corner_count};
}

template <class Coder>
void add_extent(Coder& coder, SurfaceExtent& total, const SurfaceExtent& more) {
    total = {total.vertices + more.vertices, total.faces + more.faces, total.corners + more.corners};
    coder.require((total.vertices | total.corners | more.vertices | more.corners) < 1u << 30);
}

// An empty surface with room for `room`, and with twins and diagonals if `model` has them.
template <class Coder>
Surface start_assembly(Coder& coder, const SurfaceExtent& room, const Surface& model) {
    Surface surface = {};
    surface.points = coder.template scratch<GridPoint>(room.vertices);
    surface.face_starts = coder.template scratch<uint32_t>(room.faces + 1);
    surface.vertices = coder.template scratch<uint32_t>(room.corners);
    if (model.diagonals) surface.diagonals = coder.template scratch<uint8_t>(room.faces);
    if (model.twins) {
        surface.twins = coder.template scratch<uint32_t>(room.corners);
        surface.matches = coder.template scratch<uint32_t>(room.corners);
    }
    return surface;
}

// `from` may be `to` itself; then each new corner matches the one that it copies.
template <class Coder>
void append_range(Coder& coder, Surface& to, const Surface& from, const SurfaceRange& range) {
    const Surface source = from, target = to;
    const SurfaceExtent first = range.first, size = range.size;
    const uint32_t corner_offset = to.corner_count - first.corners;
    const bool is_copy = &from == &to;
    bool is_apart = true;
    for (uint32_t corner = first.corners; corner < first.corners + size.corners; corner++) {
        const uint32_t vertex = source.vertices[corner] - first.vertices, added = corner + corner_offset;
        is_apart &= vertex < size.vertices;
        target.vertices[added] = target.vertex_count + vertex;
        if (!target.twins) continue;
        const uint32_t twin = source.twins ? source.twins[corner] : none,
                       match = source.matches ? source.matches[corner] : none;
        is_apart &= twin == none || twin - first.corners < size.corners;
        target.twins[added] = twin == none ? none : twin + corner_offset;
        target.matches[added] = is_copy ? corner : match == none ? none : match + corner_offset;
    }
    coder.require(is_apart);
    for (uint32_t face = range.first.faces; face < range.first.faces + range.size.faces; face++) {
        if (to.diagonals && from.diagonals) to.diagonals[to.face_count] = from.diagonals[face];
        to.face_starts[++to.face_count] = from.face_starts[face + 1] + corner_offset;
    }
    for (uint32_t i = 0; i < range.size.vertices; i++)
        to.points[to.vertex_count++] = from.points[range.first.vertices + i];
    to.corner_count += range.size.corners;
}

template <class Coder>
void require_on_grid(Coder& coder, const Surface& surface) {
    if (trusted) return;
    bool off_grid = false;
    for (uint32_t vertex = 0; vertex < surface.vertex_count; vertex++) {
        for (const int32_t value : surface.points[vertex].axis)
            off_grid |= uint32_t(value) + grid_limit > 2u * grid_limit;
    }
    coder.require(!off_grid);
}

inline void scale_points(GridPoint* points, uint32_t count, uint32_t factor) {
    for (GridPoint* point = points; point != points + count; point++) {
        for (int32_t& value : point->axis) value = int32_t(uint32_t(value) * factor);
    }
}

// Faces on a grid of their own, which has a point at every `cells` of the mesh's.
struct SurfacePart {
    Surface surface;
    uint32_t cells;
};

template <class Coder>
Surface join_parts(Coder& coder, const SurfacePart* parts, uint32_t count) {
    if (count == 1 && parts->cells == 1) return parts->surface;
    SurfaceExtent total = {};
    Surface model = {};
    for (const SurfacePart* part = parts; part != parts + count; part++) {
        add_extent(coder, total, extent_of(part->surface));
        if (part->surface.twins) model.twins = part->surface.twins;
        if (part->surface.diagonals) model.diagonals = part->surface.diagonals;
    }
    Surface whole = start_assembly(coder, total, model);
    if (coder.failed()) return {};
    for (const SurfacePart* part = parts; part != parts + count; part++) {
        GridPoint* points = whole.points + whole.vertex_count;
        append_range(coder, whole, part->surface, {{}, extent_of(part->surface)});
        scale_points(points, part->surface.vertex_count, part->cells);
    }
    require_on_grid(coder, whole);
    return whole;
}

}  // namespace pk
