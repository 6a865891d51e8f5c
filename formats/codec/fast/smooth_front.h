// The faces of a smooth surface come before its points. How full each vertex's fan is tells which face comes next, and
// each new vertex notes the earlier ones from which its point will be predicted.
#pragma once

#include "formats/codec/fast/contexts.h"
#include "formats/codec/fast/front.h"

namespace pk::fast {

// A triangle adds 2 at each corner and any other face 3, so a regular fan has 12. It wraps.
using Angle = uint8_t;

//         beyond o---o next     new             next o-------o new
//               /   / \        /                     |       |
//              o---o---o------o---o back             |       |
//                 /  pivot  base                pivot o-------o base
//                       \  /
//                      behind
struct Stencil {
    enum Kind : uint8_t { triangle, usual_quad, opening, closing, first_face, kind_count };
    enum Neighbour : uint32_t { pivot, behind, next, beside, fifth, sixth, beyond, eighth, neighbour_count };

    uint32_t base, neighbours[neighbour_count];
    Kind kind;
    Angle base_angle, pivot_angle;  // before the face was added
};

// For the step at a gate: below 192. Its low four bits tell of the pivot and the edge ahead alone.
inline uint32_t context_of_gate(uint32_t base, uint32_t pivot, uint32_t next, Node::State ahead) {
    static constexpr uint8_t of_base[16] = {48, 48, 0, 0, 0, 16, 16, 32, 32, 32, 48, 48, 48, 48, 48, 48};
    static constexpr uint8_t of_next[16] = {128, 128, 0, 0, 0, 0, 0, 64, 64, 128, 128, 128, 128, 128, 128, 128};
    return (pivot >> 1 & 7) + 8 * (ahead & Node::on_border) + of_base[base & 15] + of_next[next & 15];
}

class SmoothFront : public Front {
public:
    Stencil* stencils;  // for each vertex
    Angle* angles;

    template <class Memory>
    SmoothFront(Memory& memory, const SurfaceSize& whole, const Surface& arrays) : Front(memory, whole, arrays) {
        stencils = memory.template uncleared<Stencil>(size.vertices + slack);
        angles = memory.template scratch<Angle>(size.vertices + slack);
    }

    uint32_t gate_context() const {
        const Node &start = nodes[gate], &ahead = after(start);
        return context_of_gate(angles[start.vertex], angles[ahead.vertex], angles[after(ahead).vertex], ahead.state);
    }

    // Each of its two vertices is predicted as the one before.
    void start_component() {
        Front::start_component();
        for (uint32_t vertex = surface.vertex_count - 2; vertex < surface.vertex_count; vertex++) {
            Stencil& stencil = stencils[vertex] = {excess(vertex, 1), {}, Stencil::first_face, 0, 0};
            for (uint32_t& neighbour : stencil.neighbours) neighbour = stencil.base;
        }
    }

    // For a new vertex next to the gate's start.
    Stencil stencil_at_gate(bool is_triangle) const {
        const Node &start = nodes[gate], &ahead = after(start), &next = after(ahead), &back = before(start);
        const uint32_t* const vertices = surface.vertices;
        return {start.vertex,
                {ahead.vertex, vertices[start.previous], next.vertex, vertices[ahead.opposite],
                 is_triangle ? back.vertex : stencils[ahead.vertex].neighbours[Stencil::pivot],
                 vertices[is_triangle ? back.previous : start.opposite], after(next).vertex,
                 vertices[is_triangle ? next.opposite : ahead.previous]},
                is_triangle ? Stencil::triangle : Stencil::usual_quad,
                angles[start.vertex],
                angles[ahead.vertex]};
    }

    // Gives the vertex that `face.low` is about to get its stencil.
    void note_fresh(const NewFace& face, const Stencil& at_gate, bool starts_component) {
        Stencil& stencil = stencils[surface.vertex_count] = at_gate;
        const uint32_t* const vertices = surface.vertices;
        const bool follows_gate = face.low == face.first + 2;
        if (starts_component && follows_gate) stencil.kind = Stencil::first_face;
        if (face.degree() == 3 || stencil.kind == Stencil::first_face) return;
        if (follows_gate && face.low == face.high) return;
        stencil.kind = face.low == face.high ? Stencil::closing : Stencil::opening;
        stencil.base = vertices[face.low - 1];
        stencil.neighbours[Stencil::pivot] = vertices[face.low - 2];
        if (!follows_gate) stencil.neighbours[Stencil::behind] = vertices[face.low - 2];
        if (face.low == face.high) stencil.neighbours[Stencil::next] = nodes[face.ahead].vertex;
    }

    void add_angles(const NewFace& face) {
        const uint32_t angle = face.degree() == 3 ? 2 : 3;
        const uint32_t* const vertices = surface.vertices + face.first;
        Angle* const sums = angles;
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) sums[vertices[i]] += angle;
        for (uint32_t i = 3; i < face.degree(); i++) sums[vertices[i]] += angle;
    }
};

constexpr uint32_t smooth_step_context(uint32_t gate_context, bool after_run) {
    return symbol::smooth_step[gate_context % 16 + 16 * after_run];
}

constexpr uint32_t smooth_diagonal_context(uint32_t last_diagonal, Step step) {
    return symbol::diagonal[last_diagonal + 3 * (step != ahead_fresh_quad)];
}

}  // namespace pk::fast
