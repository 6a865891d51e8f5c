// A surface as it grows, and its front: the edges that have a face on one side only, linked into loops.
#pragma once

#include <stdint.h>

#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"

namespace pk {

constexpr Stream surface_size_stream = first_mesh_stream + 4;
constexpr Stream degree_stream = surface_size_stream + 1;
constexpr Stream link_stream = surface_size_stream + 2;
constexpr Stream far_link_stream = surface_size_stream + 3;
constexpr Stream diagonal_stream = surface_size_stream + 4;
constexpr Stream mirror_stream = surface_size_stream + 5;
constexpr Stream first_position_stream = surface_size_stream + 6;

// A face starts as a loop of its own. Each corner at an old vertex is then spliced into the front, and an edge that is
// left in a loop of two has found its twin. That one operation closes fans, splits loops and makes handles.
struct Front : Surface {
    uint32_t* faces;   // for each corner
    uint32_t* after;   // for each edge of the front, the one that starts where it ends
    uint32_t* before;  // the inverse of `after`

    uint32_t degree(uint32_t corner) const { return face_starts[faces[corner] + 1] - face_starts[faces[corner]]; }
    uint32_t next(uint32_t corner) const {
        return corner + 1 == face_starts[faces[corner] + 1] ? face_starts[faces[corner]] : corner + 1;
    }
    uint32_t previous(uint32_t corner) const {
        return (corner == face_starts[faces[corner]] ? face_starts[faces[corner] + 1] : corner) - 1;
    }
    const GridPoint& point(uint32_t corner) const { return points[vertices[corner]]; }
    bool is_open(uint32_t edge) const { return twins[edge] == none; }

    void chain(uint32_t edge, uint32_t following) const {
        after[edge] = following;
        before[following] = edge;
    }

    // Puts a corner of the newest face at the vertex where `edge` starts, into the gap before that edge.
    void splice(uint32_t corner, uint32_t edge) const {
        const uint32_t arriving = before[edge];
        vertices[corner] = vertices[edge];
        chain(before[corner], edge);
        chain(arriving, corner);
    }
};

// The face being added. It is entered through `gate`, an edge of the front, and its corners `low` to `high` have no
// vertex yet.
//
//               high o . . . o low
//                    |       |
//        ahead       |       |       back
//     o<-------------o<------o<-------------o        the front
//                  first  gate  first + 1
struct NewFace {
    uint32_t gate;  // `none` if the face starts a component
    uint32_t first, end;
    uint32_t low, high;

    uint32_t degree() const { return end - first; }
    uint32_t known_after() const { return high + 1 == end ? first : high + 1; }
    uint32_t edge_ahead(const Front& front) const { return front.after[front.after[high]]; }
    uint32_t edge_back(const Front& front) const { return front.before[low - 1]; }
};

// Where one more corner of the new face gets its vertex.
enum class Link : uint32_t {
    fresh,  // `low` is a new vertex
    ahead,  // `high` is the next vertex along the front
    back,   // `low` is the previous vertex along the front
    far,    // `low` is somewhere else on the front
};

// Coordinates wrap around, so that no input can overflow them.
constexpr int32_t wrapping_sum(int32_t a, int32_t b) { return int32_t(uint32_t(a) + uint32_t(b)); }
constexpr int32_t wrapping_difference(int32_t a, int32_t b) { return int32_t(uint32_t(a) - uint32_t(b)); }

}  // namespace pk
