// The known vertices around a new one, each in a slot of its own so that a model can learn what that slot says.
#pragma once

#include "formats/codec/surface/fixed.h"
#include "formats/codec/surface/paths.h"

namespace pk::surface {

// The new vertex is the face's `low` corner, and the origin is the corner before it. Around the tip of a triangle, the
// nearest slots are:
//
//         4        tip        5
//         |  .    .   .    .  |
//         2 --- 0 ----- origin --- 7
//               |  .    .  |
//              11 --- 3 --- 10
struct Neighbourhood {
    static constexpr uint32_t count = 16;
    enum Slot : uint32_t { far_end, second_last, behind = 3 };

    // Even slots are reached from the `high` corner, and odd ones from `low`.
    static constexpr Path paths[count] = {
        path("n"),     path("pp"),    path("ap"),     path("ppap"),    //
        path("aa"),    path("pb"),    path("nann"),   path("pbnn"),    //
        path("anann"), path("pbpap"), path("nanann"), path("ppapap"),  //
        path("aaa"),   path("pbb"),   path("ann"),    path("pbp"),
    };

    enum Role : uint32_t {
        tip,      // of a triangle
        outward,  // the first new corner of a larger face
        closing,  // a later one
        seed,     // one of the first three of a component
        role_count
    };

    Role role;
    Vector side;           // the known edge, from the origin's side, that the new edge is expected to repeat backwards
    Vector parallelogram;  // where that puts the vertex
    Frame frame;
    uint32_t corners[count];
    Vector offsets[count];  // from the origin
    Vector edges[count];    // that start at each

    Neighbourhood(const Front& front, const NewFace& face, const GridPoint& origin) {
        const auto known = [&](uint32_t corner) -> const GridPoint& {
            return corner - face.low <= face.high - face.low ? origin : front.point(corner);
        };
        for (uint32_t i = 0; i < count; i++) {
            uint32_t corner = i % 2 ? face.low : face.high;
            for (uint32_t steps = paths[i]; steps > 1; steps >>= 2) corner = front.steps[corner].to[steps & 3];
            corners[i] = corner;
            offsets[i] = offset(origin, known(corner));
            edges[i] = offset(known(corner), known(front.next(corner)));
        }
        const uint32_t place = face.low - face.first;
        const bool is_last = face.low == face.high;
        role = face.gate == none && place < 3 ? seed
               : face.degree() == 3           ? tip
               : place == 2 && !is_last       ? outward
                                              : closing;
        side = offsets[role < closing ? behind : second_last];
        parallelogram = is_last ? offsets[far_end] : Vector{};
        move(parallelogram, side, -unit);
        frame = Frame(offsets[far_end], side);
    }

    const Vector& normal() const { return frame.axes[2]; }
};

}  // namespace pk::surface
