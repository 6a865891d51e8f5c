// Reads the links of any face, for both kinds of surface.
#pragma once

#include "formats/codec/fast/front.h"
#include "formats/codec/fast/symbols.h"

namespace pk::fast {

// A far link within so many edges of the face, either way along its loop, is coded as that number.
constexpr uint32_t farthest_walk = 255;

inline uint32_t link_context(const NewFace& face) {
    return symbol::link[face.degree() == 3 ? 0 : face.low == face.high ? 1 : 2];
}

// The node that a far link leads to, or `none`.
inline uint32_t read_far_link(SymbolReader& symbols, const Front& front, const NewFace& face) {
    const int32_t steps = symbols.signed_number(symbol::far_link[0]);
    if (magnitude(steps) > farthest_walk || !front.has_room_for_far_link()) return none;
    if (steps == 0) {
        const uint32_t node = symbols.many_raw(octave(front.node_count) + 1);
        return node < front.node_count ? node : none;
    }
    uint32_t node = steps > 0 ? face.ahead : face.tail;
    for (uint32_t left = magnitude(steps); left > 0; left--)
        node = steps > 0 ? front.nodes[node].after : front.nodes[node].before;
    return node;
}

// The degree of the face of a step, or 0 if the surface cannot have it.
inline uint32_t read_degree(SymbolReader& symbols, const Front& front, Step step) {
    if (step < other_face) return degree_of(step);
    const uint32_t degree = symbols.number(symbol::degree[0]) + 3;
    return step == other_face && degree >= 3 && front.has_room_for(degree) ? degree : 0;
}

// Fills and ends a face, and calls `on_fresh()` before each new vertex is added. False on damage.
template <class OnFresh>
bool read_links(SymbolReader& symbols, Front& front, NewFace& face, Step step, OnFresh on_fresh) {
    for (uint32_t i = 0; !face.is_filled(); i++) {
        const Link link = step < other_face ? links_of_steps[step][i] : Link(symbols.symbol(link_context(face)));
        if (link == Link::ahead) {
            front.link_ahead(face);
        } else if (link == Link::back) {
            front.link_back(face);
        } else if (link == Link::fresh) {
            if (!trusted && !front.has_room_for_vertex()) return false;
            on_fresh();
            front.link_fresh(face);
        } else {
            const uint32_t target = read_far_link(symbols, front, face);
            if (!trusted && target == none) return false;
            front.link_far(face, target);
        }
    }
    front.end_face(face, front.may_close(face) && symbols.bit(bit::closes[0]));
    return true;
}

}  // namespace pk::fast
