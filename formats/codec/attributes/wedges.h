// A wedge is a fan of corners around one point that share an attribute's value. Seams part one wedge from the next.
//
//         o-----o
//        / \ 0 //\            the point in the middle has two wedges, 0 and 1,
//       / 0 \ // 1\           between the seams that are drawn double
//      o=====*-----o
//       \ 1 / \ 1 /
#pragma once

#include "formats/codec/attributes/triple.h"
#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"

namespace pk::attributes {

// A surface with the links to walk around its faces.
struct Corners : Surface {
    uint32_t* next;
    uint32_t* previous;

    const GridPoint& point(uint32_t corner) const { return points[vertices[corner]]; }
    uint32_t twin(uint32_t corner) const { return twins ? twins[corner] : none; }
};

template <class Coder>
Corners link_corners(Coder& coder, const Surface& surface) {
    const Corners corners = {surface, coder.template scratch<uint32_t>(surface.corner_count),
                             coder.template scratch<uint32_t>(surface.corner_count)};
    if (coder.failed()) return corners;
    for (uint32_t face = 0; face < surface.face_count; face++) {
        const uint32_t end = surface.face_starts[face + 1];
        for (uint32_t corner = surface.face_starts[face], before = end - 1; corner < end; before = corner++) {
            corners.next[before] = corner;
            corners.previous[corner] = before;
        }
    }
    return corners;
}

// Wedges are numbered from 1 in the order of their coding. Number 0 stands for no wedge, and its values are zeros.
struct Wedges {
    uint32_t end;          // one more than the last number
    uint32_t* of_corners;  // for each corner
    uint32_t* firsts;      // for each wedge, the corner at which it was found
    uint8_t* seams;        // for each corner, whether its edge is a seam; null where wedges are the surface's vertices
};

// Makes a wedge of the corners around `first`, unless it is in one already.
inline void open_wedge(const Corners& corners, Wedges& wedges, uint32_t first) {
    uint32_t* const of_corners = wedges.of_corners;
    if (of_corners[first]) return;
    const uint32_t wedge = wedges.end++;
    wedges.firsts[wedge] = first;
    for (uint32_t corner = first; !of_corners[corner]; corner = corners.next[corners.twins[corner]]) {
        of_corners[corner] = wedge;
        if (wedges.seams[corner]) break;
    }
    for (uint32_t edge = corners.previous[first]; !wedges.seams[edge];) {
        const uint32_t corner = corners.twins[edge];
        if (of_corners[corner]) break;
        of_corners[corner] = wedge;
        edge = corners.previous[corner];
    }
}

// Floods each island from its first face, so that only its first two wedges lack a triangle to be predicted from.
template <class Coder>
void open_wedges_by_island(Coder& coder, const Corners& corners, Wedges& wedges) {
    const auto mark = coder.mark();
    uint32_t* const entries = coder.template scratch<uint32_t>(corners.corner_count + 1);
    uint8_t* const visited = coder.template scratch<uint8_t>(corners.corner_count);
    for (uint32_t face = 0; face < corners.face_count && !coder.failed(); face++) {
        entries[0] = corners.face_starts[face];
        for (uint32_t head = 0, tail = 1; head < tail; head++) {
            for (uint32_t corner = entries[head]; !visited[corner]; corner = corners.next[corner]) {
                visited[corner] = 1;
                open_wedge(corners, wedges, corner);
                if (!wedges.seams[corner] && !visited[corners.twins[corner]]) entries[tail++] = corners.twins[corner];
            }
        }
    }
    coder.release(mark);
}

enum class Order { by_face, by_island };

// `seams` is null, or is set on every border too.
template <class Coder>
Wedges find_wedges(Coder& coder, const Corners& corners, uint8_t* seams, Order order) {
    Wedges wedges = {1, coder.template scratch<uint32_t>(corners.corner_count),
                     coder.template scratch<uint32_t>((seams ? corners.corner_count : corners.vertex_count) + 1),
                     seams};
    uint32_t* const of_vertices = coder.template scratch<uint32_t>(seams ? 0 : corners.vertex_count);
    if (coder.failed()) return wedges;
    if (!seams) {
        for (uint32_t corner = 0; corner < corners.corner_count; corner++) {
            uint32_t& wedge = of_vertices[corners.vertices[corner]];
            if (!wedge) wedges.firsts[wedge = wedges.end++] = corner;
            wedges.of_corners[corner] = wedge;
        }
    } else if (order == Order::by_island) {
        open_wedges_by_island(coder, corners, wedges);
    } else {
        for (uint32_t corner = 0; corner < corners.corner_count; corner++) open_wedge(corners, wedges, corner);
    }
    return wedges;
}

// The corners from which the wedge at `tip` is predicted. Each is `none` unless it and those before it have wedges
// that come before the tip's.
//
//              tip                     tip o-------o far
//             /   \                        |       |
//       near o-----o far              near o-------o behind
//             \   /
//             behind
struct Gate {
    uint32_t near = none, far = none, behind = none;
};

inline Gate gate_of(const Corners& corners, const Wedges& wedges, uint32_t tip, uint32_t wedge) {
    const auto known = [&](uint32_t corner) { return wedges.of_corners[corner] < wedge; };
    const uint32_t near = corners.previous[tip], before = corners.previous[near], after = corners.next[tip];
    if (!known(near)) return {};
    if (!known(before)) return {near};
    if (after != before && known(after)) return {near, after, before};
    const uint32_t twin = corners.twin(before);
    if (twin == none || wedges.of_corners[twin] != wedges.of_corners[near] || !known(corners.previous[twin])) {
        return {near, before};
    }
    return {near, before, corners.previous[twin]};
}

}  // namespace pk::attributes
