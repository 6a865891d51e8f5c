// Reads a run of fresh triangles, ahead ones and notches, which is nearly all of a scan. It leaves a SmoothFront as its
// own functions would, but holds the gate in registers meanwhile. No triangle of a run starts a component or can close
// a loop, and the four vertices from its gate on differ.
//
//       beyond o- - - -o pivot          A notch is an ahead triangle on the edge ahead; the gate stays. Without it, the
//               \     / \              gate's own triangle would need a far link to `beyond`.
//                \   /   \ gate
//            next  o       o base
#pragma once

#include "formats/codec/fast/smooth_front.h"
#include "formats/codec/fast/symbols.h"

namespace pk::fast {

// The front has room for `count` triangles. It may end with one vertex too many.
PK_FLATTENED inline void read_triangle_run(SymbolReader& reader, SmoothFront& front, uint32_t count) {
    SymbolReader symbols = reader;
    Surface& surface = front.surface;
    Node* const nodes = front.nodes;
    Angle* const angles = front.angles;
    uint32_t *const vertices = surface.vertices, *const twins = surface.twins;
    uint32_t corner = surface.corner_count;
    uint32_t* face_end = surface.face_starts + surface.face_count;
    surface.face_count += count;
    const uint32_t end = surface.corner_count += 3 * count;

    const Node* const first_gate = nodes + front.gate;
    Node* ahead = nodes + first_gate->after;
    uint32_t edge = first_gate->edge, behind = first_gate->previous;  // corners
    uint32_t base = first_gate->vertex, base_angle = angles[base];
    uint32_t pivot_angle = angles[ahead->vertex], next_angle = angles[nodes[ahead->after].vertex];
    for (; corner != end; corner += 3) {
        Node& next = nodes[ahead->after];
        const uint32_t pivot = ahead->vertex, beyond = nodes[next.after].vertex, beyond_angle = angles[beyond];
        const uint32_t context = context_of_gate(base_angle, pivot_angle, next_angle, ahead->state);
        const auto glue_first = [&](uint32_t twin, uint32_t from, uint32_t to) {
            vertices[corner] = from, vertices[corner + 1] = to;
            twins[twins[corner] = twin] = corner;
            twins[corner + 1] = none;
        };
        *++face_end = corner + 3;
        angles[pivot] = Angle(pivot_angle + 2);
        if (symbols.quick_bit(bit::fresh_triangle[context])) {
            glue_first(edge, pivot, base);
            const uint32_t vertex = surface.vertex_count++, gate = front.gate, added = front.gate = front.node_count++;
            Node& start = nodes[gate];
            const Node& back = nodes[start.before];
            front.stencils[vertex] = {base,
                                      {pivot, vertices[behind], next.vertex, vertices[ahead->opposite], back.vertex,
                                       vertices[back.previous], beyond, vertices[next.opposite]},
                                      Stencil::triangle,
                                      Angle(base_angle),
                                      Angle(pivot_angle)};
            start.after = added, start.edge = corner + 1, start.previous = start.opposite = corner;
            nodes[added] = {vertex, gate, gate, corner, corner, corner, Node::open, 0};
            angles[base] = Angle(base_angle + 2);
            vertices[corner + 2] = base = vertex;
            twins[edge = corner + 2] = none;
            behind = corner + 1;
            base_angle = 2, pivot_angle += 2;
            if (!trusted && vertex >= front.size.vertices) break;
        } else if (symbols.quick_bit(bit::notch[context])) [[unlikely]] {
            glue_first(ahead->edge, next.vertex, pivot);
            vertices[corner + 2] = beyond;
            twins[twins[corner + 2] = next.edge] = corner + 2;
            angles[next.vertex] = Angle(next_angle + 2), angles[beyond] = Angle(beyond_angle + 2);
            pivot_angle += 2, next_angle = beyond_angle + 2;
            next.state = Node::glued;
            ahead->edge = corner + 1, ahead->previous = ahead->opposite = corner;
            nodes[ahead->after = next.after].before = uint32_t(ahead - nodes);
        } else {
            glue_first(edge, pivot, base);
            vertices[corner + 2] = next.vertex;
            twins[twins[corner + 2] = ahead->edge] = corner + 2;
            angles[next.vertex] = Angle(next_angle + 2);
            ahead->state = Node::glued;
            ahead = nodes + ahead->after;
            edge = corner + 1;
            behind = corner;
            base_angle += 2, pivot_angle = next_angle + 2, next_angle = beyond_angle;
        }
    }
    angles[base] = Angle(base_angle);
    Node& last = nodes[ahead->before = front.gate];
    last.after = uint32_t(ahead - nodes), last.edge = edge, last.previous = last.opposite = behind;
    reader = symbols;
}

}  // namespace pk::fast
