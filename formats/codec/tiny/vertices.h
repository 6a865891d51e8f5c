// Parts a surface's points into vertices, each of which has one value of every attribute, and finds the earlier
// vertices that each one's values are likely to be near.
#pragma once

#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"
#include "formats/codec/tiny/fit.h"

namespace pk::tiny {

// Each is an earlier vertex, or `none`.
struct Relatives {
    enum Base : uint32_t { nobody, sibling, previous, original, base_count };

    // A sibling is at the same point. The previous one is at the corner before, and the original at the one copied.
    uint32_t bases[base_count];
    uint32_t side_from, side_to;  // the side that makes a parallelogram if it is added to the previous one

    // Only with the stage `affine-fit`. The triangle is of the previous one, this, and the start of the side.
    uint32_t first;
    Fit fit;
};

struct SplitSurface {
    static constexpr uint32_t deepest_sibling = 64;

    uint32_t count;
    uint32_t* of_corners;
    uint32_t* points;      // for each vertex
    Relatives* relatives;  // likewise

    // At a depth of 1 it is `vertex` itself.
    template <class Coder>
    uint32_t sibling_at(Coder& coder, uint32_t vertex, uint32_t depth) const {
        while (coder.require(depth <= deepest_sibling && vertex != none) && --depth)
            vertex = relatives[vertex].bases[Relatives::sibling];
        return vertex;
    }
};

// `gate` is the first corner of the face.
//
//        2 . . . . 3                2
//        |         :               / `.
//        1 <------ 0              1 <-- 0
//      twin -----> .             twin   .
//        |         |               \  .'
//     twin - 1 --- .             twin - 1
inline Relatives relatives_at(const Surface& surface, const uint32_t* of_corners, const uint32_t* face, uint32_t corner,
                              uint32_t sibling) {
    const auto vertex_at = [&](uint32_t other) { return other < corner ? of_corners[other] : none; };
    const uint32_t gate = face[0], twin = surface.twins[gate];
    const bool leaves_gate = corner == gate + 2;
    return {{none, sibling, vertex_at(corner - 1), surface.matches ? vertex_at(surface.matches[corner]) : none},
            vertex_at(leaves_gate ? twin - 1 : gate + 1),
            vertex_at(leaves_gate && corner + 1 != face[1] ? twin : gate),
            built<MeshStage::affine_fit> ? vertex_at(gate) : none};
}

inline void fit_vertex(const Surface& surface, const SplitSurface& split, uint32_t vertex) {
    Relatives& own = split.relatives[vertex];
    const uint32_t previous = own.bases[Relatives::previous];
    if (previous == none || own.first == none || own.side_from == none) return;
    const auto point_of = [&](uint32_t other) { return surface.points + split.points[other]; };
    const GridPoint* const ends[] = {point_of(own.first), point_of(own.side_from), point_of(vertex)};
    own.fit = fit_point(*point_of(previous), ends);
}

// At a point that has vertices already, `choose(split, corner, latest)` gives 0 for a new one, 1 for the latest, 2 for
// its sibling, and so on.
template <class Coder, class Choose>
SplitSurface split_points(Coder& coder, const Surface& surface, Choose choose) {
    SplitSurface split = {0, coder.template scratch<uint32_t>(surface.corner_count),
                          coder.template scratch<uint32_t>(surface.corner_count),
                          coder.template scratch<Relatives>(surface.corner_count)};
    uint32_t* const latest = coder.template scratch<uint32_t>(surface.vertex_count);  // plus 1
    const uint32_t* face = surface.face_starts;
    for (uint32_t corner = 0; corner < surface.corner_count && !coder.failed(); corner++) {
        if (corner == face[1]) face++;
        const uint32_t point = surface.vertices[corner];
        uint32_t vertex = latest[point] - 1, depth = vertex == none ? 0 : choose(split, corner, vertex);
        if (depth == 0) {
            split.relatives[split.count] = relatives_at(surface, split.of_corners, face, corner, vertex);
            split.points[vertex = split.count] = point;
            latest[point] = ++split.count;
            if (coder.template uses<MeshStage::affine_fit>()) fit_vertex(surface, split, vertex);
        }
        if (depth > 0) vertex = split.sibling_at(coder, vertex, depth);
        split.of_corners[corner] = vertex;
    }
    return split;
}

// A vertex for each point, as a list has.
template <class Coder>
SplitSurface keep_points(Coder& coder, const Surface& surface) {
    const SplitSurface split = {surface.vertex_count, surface.vertices,
                                coder.template scratch<uint32_t>(surface.vertex_count),
                                coder.template scratch<Relatives>(surface.vertex_count)};
    for (uint32_t vertex = 0; vertex < split.count && !coder.failed(); vertex++) {
        split.points[vertex] = vertex;
        split.relatives[vertex] = {{none, none, vertex - 1, none}, none, none, none};
    }
    return split;
}

}  // namespace pk::tiny
