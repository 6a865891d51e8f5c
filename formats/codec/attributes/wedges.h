// A wedge is a fan of corners around one point that share an attribute's value. Seams part one wedge from the next.
//
//          o-----o
//         / \   //\            the point in the middle has two wedges, 1 and 2,
//        / 1 \1// 2\           between the seams that are drawn double
//       o======*----o
//        \ 2  / \ 2/
#pragma once

#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"
#include "formats/codec/simd.h"

namespace pk::attributes {

// How the source split a corner's quad into triangles.
enum class Split : uint32_t { whole, through_corner, past_corner };

struct Corner {
    uint32_t next, previous;  // around its face
    uint32_t twin;
    uint32_t match;  // in an earlier face if there is one, else in a later one
    Split split;
};

// A surface with the links to walk over it.
struct Corners : Surface {
    Corner* links;

    const Corner& operator[](uint32_t corner) const { return links[corner]; }
    const GridPoint& point(uint32_t corner) const { return points[vertices[corner]]; }

    // Whether the edge at a corner matches one that runs the other way.
    bool is_mirrored(uint32_t corner) const {
        const uint32_t end = links[links[corner].next].match;
        return end != none && links[end].next == links[corner].match;
    }
};

// `corners.links` has room for each corner. Only the `min` profile needs the links to have matches.
template <bool with_matches>
void link_corners(const Corners corners) {
    for (uint32_t face = 0; face < corners.face_count; face++) {
        const uint32_t first = corners.face_starts[face], last = corners.face_starts[face + 1] - 1;
        uint32_t split = corners.diagonals ? corners.diagonals[face] : 0;
        for (uint32_t corner = first; corner <= last; corner++) {
            const uint32_t match = with_matches && corners.matches ? corners.matches[corner] : none;
            corners.links[corner] = {corner == last ? first : corner + 1, corner == first ? last : corner - 1,
                                     corners.twins ? corners.twins[corner] : none, match, Split(split)};
            if (match != none && corners[match].match == none) corners.links[match].match = corner;
            if (split) split ^= 3;
        }
    }
}

// Wedges are numbered from 1 in the order of their coding. Number 0 stands for no wedge, and its values are zeros.
struct Wedges {
    uint32_t end;          // one more than the last number
    uint32_t* of_corners;  // for each corner
    uint32_t* firsts;      // for each wedge, the corner at which it was found
};

// Finds the wedges between seams. `seams` has a flag for each corner's edge.
struct WedgeFinder {
    const Corner* corners;
    uint32_t corner_count;
    const uint8_t* seams;
    Wedges wedges;

    uint32_t across(uint32_t edge) const { return seams[edge] ? none : corners[edge].twin; }

    // Makes a wedge of the corners around `first`, unless it is in one already.
    void open(uint32_t first) {
        uint32_t* const of_corners = wedges.of_corners;
        if (of_corners[first]) return;
        const uint32_t wedge = wedges.end++;
        wedges.firsts[wedge] = first;
        for (uint32_t corner = first;;) {
            of_corners[corner] = wedge;
            corner = across(corner);
            if (corner == none) break;
            corner = corners[corner].next;
            if (of_corners[corner]) return;
        }
        for (uint32_t corner = first;;) {
            corner = across(corners[corner].previous);
            if (corner == none || of_corners[corner]) break;
            of_corners[corner] = wedge;
        }
    }

    // Floods each island from its first face, so that only its first two wedges have no triangle to be predicted from.
    // The queue has room for one more than each corner.
    void open_by_island(uint32_t* queue, uint8_t* visited) {
        for (uint32_t seed = 0; seed < corner_count; seed++) {
            if (visited[seed]) continue;
            queue[0] = seed;
            for (uint32_t head = 0, tail = 1; head < tail; head++) {
                for (uint32_t corner = queue[head]; !visited[corner]; corner = corners[corner].next) {
                    visited[corner] = 1;
                    open(corner);
                    const uint32_t twin = queue[tail] = across(corner);
                    tail += twin != none && !visited[twin];
                }
            }
        }
    }
};

// Without `seams`, the wedges are the surface's vertices.
template <class Coder>
PK_FLATTENED void find_wedges(Coder& coder, const Corners& corners, const uint8_t* seams, bool by_island,
                              Wedges& wedges) {
    const uint32_t count = corners.corner_count;
    wedges.end = seams ? 1 : corners.vertex_count + 1;
    wedges.of_corners = coder.template scratch<uint32_t>(count);
    wedges.firsts = coder.template scratch<uint32_t>(seams ? count + 1 : wedges.end);
    const auto mark = coder.mark();
    uint32_t* const queue = coder.template uncleared<uint32_t>(by_island ? count + 1 : 0);
    uint8_t* const visited = coder.template scratch<uint8_t>(by_island ? count : 0);
    if (coder.failed()) return;
    WedgeFinder finder = {corners.links, count, seams, wedges};
    if (!seams) {
        for (uint32_t corner = count; corner--;)
            wedges.firsts[wedges.of_corners[corner] = corners.vertices[corner] + 1] = corner;
    } else if (by_island) {
        finder.open_by_island(queue, visited);
    } else {
        for (uint32_t corner = 0; corner < count; corner++) finder.open(corner);
    }
    wedges.end = finder.wedges.end;
    coder.release(mark);
}

// The corners from which a wedge is predicted at its corner `tip`. Only the first `known` of them are in earlier
// wedges.
//
//              tip                     tip o-------o far
//             /   \                        |       |
//       near o-----o far              near o-------o behind
//             \   /
//             behind
struct Gate {
    uint32_t known = 0;
    uint32_t near, far, behind;

    Gate(const Corners& corners, const Wedges& wedges, uint32_t wedge, uint32_t tip)
        : near(corners[tip].previous), far(corners[near].previous), behind(far) {
        const uint32_t* const of_corners = wedges.of_corners;
        const uint32_t after = corners[tip].next, twin = corners[far].twin;
        if (of_corners[near] >= wedge) return;
        known = 1;
        if (of_corners[far] >= wedge) return;
        known = 2;
        if (after != far && of_corners[after] < wedge) {
            far = after;
        } else {
            if (twin == none || of_corners[twin] != of_corners[near]) return;
            behind = corners[twin].previous;
        }
        known += of_corners[behind] < wedge;
    }
};

}  // namespace pk::attributes
