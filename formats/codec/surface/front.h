// A surface as it grows, and its front: the edges that have a face on one side only, linked into loops.
#pragma once

#include <stdint.h>

#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"

namespace pk::surface {

// The ways from one corner, or its edge, to another: around its face, and along its loop of the front.
enum Step : uint32_t { to_next, to_previous, to_after, to_before };

struct Front : Surface {
    struct Neighbours {
        uint32_t of[2];  // forwards and backwards
    };

    // For each corner, those in its face, then those in its loop. Only the `min` profile has the first; there, an edge
    // and its twin are also a loop, so that `after` leads across.
    Neighbours* neighbours[2];

    uint32_t& step(uint32_t corner, uint32_t way) const { return neighbours[way / 2][corner].of[way % 2]; }
    uint32_t next(uint32_t corner) const { return step(corner, to_next); }
    uint32_t previous(uint32_t corner) const { return step(corner, to_previous); }
    uint32_t after(uint32_t edge) const { return step(edge, to_after); }
    uint32_t before(uint32_t edge) const { return step(edge, to_before); }
    const GridPoint& point(uint32_t corner) const { return points[vertices[corner]]; }
    bool is_open(uint32_t edge) const { return twins[edge] == none; }

    void chain(uint32_t edge, uint32_t following) const {
        step(edge, to_after) = following;
        step(following, to_before) = edge;
    }
};

// Zeroed memory that lasts until the end of the block, or is scratch.
template <class T, class Coder>
T* take_memory(Coder& coder, bool lasts, uint32_t count) {
    return Coder::modelled && lasts ? coder.template history<T>(count) : coder.template scratch<T>(count);
}

constexpr bool only_triangles = !built<MeshStage::quads> && !built<MeshStage::polygons>;

// The face being added. It is entered through `gate`, an edge of the front, and its corners `low` to `high` have no
// vertex yet. `back` and `ahead` are the edges of the front that touch its known corners.
//
//                 high o . . . o low
//                      :       :
//     o<---------------o<------o<---------------o
//           ahead    first   first + 1   back
struct NewFace {
    uint32_t gate;  // `none` if the face starts a component
    uint32_t first, end;
    uint32_t low, high;
    uint32_t back, ahead;

    uint32_t degree() const { return only_triangles ? 3 : end - first; }
};

// Where one more corner of the new face gets its vertex.
enum class Link : uint32_t {
    fresh,  // `low` is a new vertex
    ahead,  // the face takes in that edge, and `high` is its end
    back,   // the face takes in that edge, and `low` is its start
    far,    // `low` is somewhere else on the front, which splits a loop or joins two
};

}  // namespace pk::surface
