// Reads a smooth surface, such as a scan or a sculpture: its faces, then the weights, then its points.
#pragma once

#include "formats/codec/fast/faces.h"
#include "formats/codec/fast/header.h"
#include "formats/codec/fast/smooth_points.h"
#include "formats/codec/fast/triangle_run.h"

namespace pk::fast {

inline bool read_smooth_face(SymbolReader& symbols, SmoothFront& front, Step step, bool starts_component) {
    const uint32_t degree = read_degree(symbols, front, step);
    if (!trusted && degree == 0) return false;
    const Stencil at_gate = front.stencil_at_gate(degree == 3);
    NewFace face = front.begin_face(degree, starts_component);
    if (!read_links(symbols, front, face, step, [&] { front.note_fresh(face, at_gate, starts_component); }))
        return false;
    front.add_angles(face);
    return true;
}

// What read_triangle_run does, in less code.
inline bool read_run_by_faces(SymbolReader& symbols, SmoothFront& front, uint32_t count) {
    for (; count > 0; count--) {
        const uint32_t context = front.gate_context(), gate = front.gate;
        const bool is_fresh = symbols.quick_bit(bit::fresh_triangle[context]);
        const bool is_notch = !is_fresh && symbols.quick_bit(bit::notch[context]);
        if (is_notch) front.gate = front.nodes[gate].after;
        if (!read_smooth_face(symbols, front, is_fresh ? fresh_triangle : ahead_triangle, false)) return false;
        if (is_notch) front.gate = gate;
    }
    return true;
}

// As read_smooth_face does, for the commonest quad.
inline void read_usual_quad(SymbolReader& symbols, SmoothFront& front) {
    front.stencils[front.surface.vertex_count] = front.stencil_at_gate(false);
    NewFace face = front.begin_face(4, false);
    front.link_ahead(face);
    front.link_fresh(face);
    front.end_face(face, front.may_close(face) && symbols.bit(bit::closes[0]));
    front.add_angles(face);
}

// `after_run` says whether the step before was a run of triangles.
inline Step read_smooth_step(SymbolReader& symbols, const SmoothFront& front, bool prefers_quads, bool after_run) {
    const uint32_t context = front.gate_context();
    if (prefers_quads && symbols.bit(bit::usual_quad[context])) return ahead_fresh_quad;
    return Step(symbols.symbol(smooth_step_context(context, after_run)));
}

PK_FLATTENED inline bool read_smooth_faces(SymbolReader& reader, SmoothFront& result, const SurfaceHeader header) {
    SymbolReader symbols = reader;
    SmoothFront front = result;
    uint32_t diagonal = 0;
    Step step = border;
    while (front.has_room()) {
        const bool starts_component = !front.find_gate(), after_border = step == border;
        if (starts_component) front.start_component();
        step = read_smooth_step(symbols, front, header.prefers_quads, step == triangle_run);
        const uint32_t first = front.surface.corner_count;
        if (PK_SIMD && step == ahead_fresh_quad && !starts_component) {
            read_usual_quad(symbols, front);
        } else if (step == border && !starts_component) {
            front.leave_as_border();
        } else if (step == triangle_run && !starts_component) {
            const uint32_t more = symbols.number(symbol::run_length[after_border]);
            if (!trusted && more >= (front.size.corners - first) / 3) return false;
            if (PK_SIMD) {
                reader = symbols, result = front;
                read_triangle_run(reader, result, more + 1);
                symbols = reader, front = result;
            } else if (!read_run_by_faces(symbols, front, more + 1)) {
                return false;
            }
        } else if (!read_smooth_face(symbols, front, step, starts_component)) {
            return false;
        }
        if (front.surface.corner_count == first + 4 && header.has_diagonals) {
            diagonal = at_most(symbols.symbol(smooth_diagonal_context(diagonal, step)), 2);
            front.surface.diagonals[front.surface.face_count - 1] = uint8_t(diagonal);
        }
    }
    reader = symbols, result = front;
    return front.is_complete();
}

inline void read_weights(SymbolReader& symbols, WeightRow* rows) {
    for (uint32_t index = 0; index < row::count; index++) {
        const bool is_kind = index < row::other_kind.end();
        rows[index] = usual_row(index);
        if (!symbols.bit(bit::has_weights[is_kind])) continue;
        for (int16_t& weight : rows[index].weights)
            weight = int16_t(wrapping_sum(weight, symbols.signed_number(symbol::weight[is_kind])));
    }
}

// It works on copies, which can stay in registers.
PK_FLATTENED inline void read_smooth_points(SymbolReader& reader, SmoothPoints points, SmoothMisses misses,
                                            const Stencil* stencils, uint32_t count) {
    SymbolReader symbols = reader;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        misses.look_around(stencils[vertex]);
        uint32_t in_plane = 0, off_plane = 0;
        Table& table = symbols.table(misses.in_plane_context());
        const int32_t first = symbols.looked_up(table, in_plane), second = symbols.looked_up(table, in_plane);
        const int32_t third = symbols.looked_up(symbols.table(misses.off_plane_context(in_plane)), off_plane);
        misses.note(vertex, in_plane, off_plane);
        points.settle(vertex, points.guess(stencils[vertex], vertex), first, second, third);
    }
    reader = symbols;
}

// Unless 16 bits hold them all, each point is the nearest to its stencil's base that has its low bits, but for those
// that say otherwise.
PK_FLATTENED inline void read_high_bits(SymbolReader& symbols, const SmoothPoints points, const SmoothFront& front) {
    GridPoint* const whole = front.surface.points;
    const Stencil* const stencils = front.stencils;
    if (!symbols.raw(1)) {
        for (uint32_t vertex = 0, count = front.surface.vertex_count; vertex < count; vertex++) {
            const Point point = points.way_of(points.word(vertex));
            whole[vertex] = {{point.axis[0], point.axis[1], point.axis[2]}};
        }
        return;
    }
    whole[0] = {};
    uint32_t exception = symbols.number(symbol::correction[0]) - 1;
    for (uint32_t vertex = 0, count = front.surface.vertex_count; vertex < count; vertex++) {
        const uint64_t word = points.word(vertex);
        const GridPoint base = whole[stencils[vertex].base];
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) whole[vertex].axis[axis] =
            wrapping_sum(base.axis[axis], int16_t(uint32_t(word >> 16 * axis) - uint32_t(base.axis[axis])));
        if (vertex != exception) continue;
        for (int32_t& value : whole[vertex].axis)
            value = wrapping_sum(value, wrapping_product(symbols.signed_number(symbol::correction[1]), 1 << 16));
        exception += symbols.number(symbol::correction[0]);
    }
}

PK_FLATTENED inline void read_low_bits(SymbolReader& reader, const Surface surface, uint32_t bits) {
    SymbolReader symbols = reader;
    for (uint32_t vertex = 0; vertex < surface.vertex_count; vertex++) {
        PK_UNROLLED for (int32_t& value : surface.points[vertex].axis) value =
            int32_t(uint32_t(value) << bits | symbols.many_raw(bits));
    }
    reader = symbols;
}

// `surface` has room for it, and nothing in it.
template <class Reader>
void read_smooth(Reader& reader, SymbolReader& symbols, const SurfaceHeader& header, Surface& surface) {
    symbols.models().start(of_smooth);
    SmoothFront front(reader, header.size, surface);
    WeightRow* const rows = reader.template uncleared<WeightRow>(row::count);
    if (reader.failed() || !reader.require(read_smooth_faces(symbols, front, header))) return;
    surface = front.surface;
    reader.note_unread(symbols.bytes_left());
    reader.account(Topic::positions);
    read_weights(symbols, rows);
    const SmoothPoints points(reader, front, rows);
    const SmoothMisses misses(reader, surface.vertex_count);
    if (reader.failed()) return;
    read_smooth_points(symbols, points, misses, front.stencils, surface.vertex_count);
    read_high_bits(symbols, points, front);
    if (header.shift) read_low_bits(symbols, surface, header.shift);
}

}  // namespace pk::fast
