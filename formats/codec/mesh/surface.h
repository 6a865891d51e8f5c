// What the surface codec leaves for the codecs of attributes: polygons over welded grid points, in decoded order.
#pragma once

#include <stdint.h>

namespace pk {

constexpr uint32_t none = ~0u;

struct GridPoint {
    int32_t axis[3];
};

// A corner also stands for the edge that runs from it to the next corner of its face.
//
//        next(c) o<----------o c            twins[c] runs the other way along the same edge
//                 ----------->
//                   twins[c]
//
// Faces are in the order of the traversal: the first corner of each is the edge through which it was entered, so its
// twin, unless the face starts a component, is in an earlier face. Vertices are numbered in the order of first use.
struct Surface {
    uint32_t vertex_count, face_count, corner_count;
    GridPoint* points;      // for each vertex
    uint32_t* face_starts;  // for each face its first corner, then corner_count
    uint32_t* vertices;     // for each corner
    uint32_t* twins;        // for each corner; `none` on a border

    // For each face, how it was split in the source: 0 not at all; for a quad that was two triangles, 1 if they share
    // corners 0 and 2, and 2 if they share corners 1 and 3.
    uint8_t* diagonals;

    // Null, or for each corner the corner of an earlier face that it mirrors or copies, or `none`.
    uint32_t* matches;
};

}  // namespace pk
