// A surface as it grows, and its front: the edges that have a face on one side only, linked into loops.
#pragma once

#include <stdint.h>

#include "formats/codec/mesh/surface.h"

namespace pk::surface {

// The ways from one corner, or its edge, to another: around its face, and along its loop of the front. An edge that has
// a twin is in a loop with it alone, so `after` and `before` lead across.
enum Step : uint32_t { to_next, to_previous, to_after, to_before };

// A face starts as a loop of its own. Each corner at an old vertex is then spliced into the front, and an edge that is
// left in a loop of two has found its twin. That one operation closes fans, splits loops and makes handles.
struct Front : Surface {
    struct Steps {
        uint32_t to[4];
    };
    Steps* steps;  // for each corner

    uint32_t next(uint32_t corner) const { return steps[corner].to[to_next]; }
    uint32_t previous(uint32_t corner) const { return steps[corner].to[to_previous]; }
    uint32_t after(uint32_t edge) const { return steps[edge].to[to_after]; }
    uint32_t before(uint32_t edge) const { return steps[edge].to[to_before]; }
    const GridPoint& point(uint32_t corner) const { return points[vertices[corner]]; }
    bool is_open(uint32_t edge) const { return twins[edge] == none; }

    void chain(uint32_t edge, uint32_t following) const {
        steps[edge].to[to_after] = following;
        steps[following].to[to_before] = edge;
    }

    // Puts a corner of the newest face at the vertex where `edge` starts, into the gap before that edge.
    void splice(uint32_t corner, uint32_t edge) const {
        const uint32_t arriving = before(edge);
        vertices[corner] = vertices[edge];
        chain(before(corner), edge);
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
    uint32_t edge_ahead(const Front& front) const { return front.after(front.after(high)); }
    uint32_t edge_back(const Front& front) const { return front.before(low - 1); }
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

}  // namespace pk::surface
