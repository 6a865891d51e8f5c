// The known vertices around a new one, each in a slot of its own so that a model can learn what that slot says.
#pragma once

#include "formats/codec/surface/fixed.h"
#include "formats/codec/surface/paths.h"
#include "formats/codec/surface/thoroughness.h"

namespace pk::surface {

// The new vertex is the face's `low` corner, and the origin is the corner before it. Around the tip of a triangle, the
// first slots are:
//
//            2      tip      3
//           / '.   .   .   .' '.
//          4---- 0 ----- origin --5
//               / '.    .'  |
//              6----- 1 ----7
struct Neighbourhood {
    static constexpr uint32_t capacity = 16;
    static constexpr uint32_t near_count = 10;
    enum Slot : uint32_t { far_end, behind, second_last = 13 };

    static constexpr Path paths[capacity] = {
        path(from_ahead, ""),     path(from_gate, "p"),   path(from_ahead, "a"),   path(from_back, ""),
        path(from_ahead, "p"),    path(from_back, "nn"),  path(from_gate, "nann"), path(from_gate, "pap"),
        path(from_ahead, "nann"), path(from_back, "pap"), path(from_ahead, "aa"),  path(from_back, "b"),
        path(from_gate, "nn"),    path(from_low, "pp"),   path(from_ahead, "nn"),  path(from_back, "p"),
    };

    enum Role : uint32_t {
        tip,      // of a triangle
        outward,  // the first new corner of a larger face
        closing,  // a later one
        seed,     // one of the first three of a component
        role_count
    };

    Role role;
    uint32_t count;
    Vector side;           // the known edge that the new one is expected to be parallel to, backwards
    Vector parallelogram;  // where that puts the vertex
    Frame frame;
    uint32_t corners[capacity];
    Vector offsets[capacity];  // from the origin
    Vector edges[near_count];  // that start at each

    PK_INLINE Neighbourhood(const Front& front, const NewFace& face, const GridPoint& origin,
                            const Thoroughness& thoroughness) {
        const uint32_t place = face.low - face.first;
        const bool is_last = face.low == face.high;
        role = face.gate == none && place < 3 ? seed
               : face.degree() == 3           ? tip
               : place == 2 && !is_last       ? outward
                                              : closing;
        count = role == tip ? thoroughness.tip_neighbours : thoroughness.other_neighbours;
        const uint32_t roots[] = {face.low, face.gate == none ? face.first : face.gate, face.ahead, face.back};
        const auto known = [&](uint32_t corner) -> const GridPoint& {
            return corner - face.low <= face.high - face.low ? origin : front.point(corner);
        };
        PK_FULLY_UNROLLED for (uint32_t i = 0; i < capacity; i++) {
            if (i == count) break;
            uint32_t corner = roots[paths[i] & 3];
            PK_UNROLLED for (uint32_t steps = paths[i] >> 2; steps > 1; steps >>= 2) {
                corner = front.step(corner, steps & 3);
            }
            corners[i] = corner;
            offsets[i] = offset(origin, known(corner));
            if (i < thoroughness.edges) edges[i] = offset(known(corner), known(front.next(corner)));
        }
        side = offsets[role < closing ? behind : second_last];
        parallelogram = is_last ? offsets[far_end] : Vector{};
        move(parallelogram, side, -unit);
        frame = Frame(offsets[far_end], side, thoroughness.newton_steps);
    }

    const Vector& normal() const { return frame.axes[2]; }
};

}  // namespace pk::surface
