// The last components of a surface may be halves. Their mirror images are appended, and welded to them on the plane.
#pragma once

#include "formats/codec/fast/symbols.h"
#include "formats/codec/mesh/surface.h"

namespace pk::fast {

struct MirrorPlane {
    uint32_t axis;
    int32_t twice_place;

    bool holds(const GridPoint& point) const { return wrapping_sum(point.axis[axis], point.axis[axis]) == twice_place; }
    GridPoint image_of(const GridPoint& point) const {
        const auto along = [&](uint32_t i) {
            return i == axis ? wrapping_difference(twice_place, point.axis[i]) : point.axis[i];
        };
        return {{along(0), along(1), along(2)}};
    }
};

// Each image keeps its first edge first, as in reverse_range.
class MirrorImage {
public:
    // The surface has matches, and room for twice as much. `images` has room for each vertex.
    MirrorImage(Surface& surface, const MirrorPlane& plane, uint32_t first_face, uint32_t* images)
        : surface_(surface), half_(surface), plane_(plane), first_face_(first_face), images_(images) {}

    // `is_welded(corner, context)` is asked of each border, then `is_flipped(face, context)` of each quad with a
    // diagonal.
    template <class IsWelded, class IsFlipped>
    void append(IsWelded is_welded, IsFlipped is_flipped) {
        const Surface half = half_;
        const uint32_t offset = half.corner_count - half.face_starts[first_face_];
        for (uint32_t vertex = 0; vertex < half.vertex_count; vertex++) images_[vertex] = none;

        // For each edge of the half, its image. These borrow the new corners' matches until the faces are written.
        uint32_t* const edge_images = half.matches + offset;
        for (uint32_t face = first_face_; face < half.face_count; face++) {
            const uint32_t first = half.face_starts[face], end = half.face_starts[face + 1];
            for (uint32_t corner = first; corner < end; corner++) {
                const uint32_t image = edge_images[corner] = offset + (corner == first ? first : first + end - corner);
                if (half.twins[corner] != none) continue;
                const uint32_t from = half.vertices[corner], to = half.vertices[corner + 1 == end ? first : corner + 1];
                const bool on_plane = plane_.holds(half.points[from]) && plane_.holds(half.points[to]);
                if (!is_welded(corner, bit::welded[on_plane])) continue;
                half.twins[corner] = image;
                images_[from] = from;
                images_[to] = to;
            }
        }
        for (uint32_t corner = half.corner_count - offset; corner < half.corner_count; corner++) {
            const uint32_t twin = half.twins[corner];
            const bool is_inner = twin - (half.corner_count - offset) < offset;
            half.twins[edge_images[corner]] = is_inner ? edge_images[twin] : twin == none ? none : corner;
        }
        add_faces(offset, is_flipped);
    }

private:
    template <class IsFlipped>
    void add_faces(uint32_t offset, IsFlipped is_flipped) {
        Surface whole = half_;
        uint32_t* const images = images_;
        bool flipped = false;
        for (uint32_t face = first_face_; face < half_.face_count; face++) {
            const uint32_t first = whole.face_starts[face], end = whole.face_starts[face + 1];
            for (uint32_t corner = first, match = first + 1; corner < end;
                 corner++, match = (match == first ? end : match) - 1) {
                const uint32_t image = images[whole.vertices[match]];
                whole.vertices[corner + offset] = images[whole.vertices[match]] =
                    image == none ? whole.vertex_count : image;
                whole.vertex_count += image == none;
                whole.matches[corner + offset] = match;
            }
            const uint32_t diagonal = whole.diagonals[face];
            if (diagonal) flipped = is_flipped(face, bit::flipped[flipped]);
            whole.diagonals[whole.face_count] = uint8_t(diagonal && !flipped ? diagonal ^ 3 : diagonal);
            whole.face_starts[++whole.face_count] = whole.corner_count = end + offset;
        }
        for (uint32_t vertex = 0; vertex < half_.vertex_count; vertex++) {
            const uint32_t image = images[vertex];
            if (image != none && image != vertex) whole.points[image] = plane_.image_of(whole.points[vertex]);
        }
        surface_ = whole;
    }

    Surface& surface_;
    const Surface half_;
    MirrorPlane plane_;
    uint32_t first_face_;
    uint32_t* images_;  // for each vertex of the half
};

template <class Reader>
PK_FLATTENED void read_mirror_image(Reader& reader, SymbolReader& symbols, Surface& surface) {
    const uint32_t axis = symbols.raw(2);
    const MirrorPlane plane = {axis, symbols.signed_number(symbol::correction[0])};
    const uint32_t first_face = symbols.number(symbol::correction[0]);
    uint32_t vertex = surface.vertex_count;
    uint32_t* const images = reader.template uncleared<uint32_t>(vertex);
    if (!reader.require(axis < 3 && first_face < surface.face_count)) return;
    const auto ask = [&](uint32_t, uint32_t context) { return symbols.bit(context); };
    MirrorImage(surface, plane, first_face, images).append(ask, ask);

    // Points that are not quite the images of theirs.
    while (const uint32_t distance = symbols.number(symbol::correction[0])) {
        if (!reader.require(distance <= surface.vertex_count - vertex)) return;
        vertex += distance;
        for (int32_t& value : surface.points[vertex - 1].axis)
            value = wrapping_sum(value, symbols.signed_number(symbol::correction[1]));
    }
}

}  // namespace pk::fast
