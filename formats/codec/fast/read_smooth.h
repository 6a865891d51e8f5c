// Reads a smooth surface, such as a scan or a sculpture: its faces, then the weights, then its points.
#pragma once

#include "formats/codec/fast/faces.h"
#include "formats/codec/fast/header.h"
#include "formats/codec/fast/smooth_points.h"

namespace pk::fast {

constexpr Step usual_step(const SurfaceHeader& header) {
    return header.prefers_quads ? ahead_fresh_quad : ahead_triangle;
}

inline uint32_t usual_step_context(const SmoothFront& front, const SurfaceHeader& header) {
    return bit::usual_step[192 * header.prefers_quads + front.gate_context()];
}

inline Step read_smooth_step(SymbolReader& symbols, const SmoothFront& front, const SurfaceHeader& header) {
    if (symbols.bit(usual_step_context(front, header))) return usual_step(header);
    const uint32_t context = front.pivot_context();
    if (!header.prefers_quads && symbols.bit(bit::fresh_triangle[context])) return fresh_triangle;
    return Step(symbols.symbol(symbol::smooth_step[context]));
}

inline bool read_smooth_face(SymbolReader& symbols, SmoothFront& front, Step step, bool starts_component) {
    const uint32_t degree = read_degree(symbols, front, step);
    if (!trusted && degree == 0) return false;
    const Stencil at_gate = front.stencil_at_gate(degree == 3);
    NewFace face = front.begin_face(degree, starts_component);
    if (!read_links(symbols, front, face, step, [&] { front.note_fresh(face, at_gate, starts_component); })) return false;
    front.add_angles(face);
    return true;
}

// As read_smooth_face does, for the three steps that make nearly all faces.
template <Step step>
void read_common_face(SymbolReader& symbols, SmoothFront& front) {
    if (step != ahead_triangle) front.stencils[front.surface.vertex_count] = front.stencil_at_gate(step == fresh_triangle);
    NewFace face = front.begin_face(degree_of(step), false);
    if (step != fresh_triangle) front.link_ahead(face);
    if (step != ahead_triangle) front.link_fresh(face);
    front.end_face(face, front.may_close(face) && symbols.bit(bit::closes[0]));
    front.add_angles(face);
}

// It works on copies, which can stay in registers.
PK_FLATTENED inline bool read_smooth_faces(SymbolReader& reader, SmoothFront& result, const SurfaceHeader header) {
    SymbolReader symbols = reader;
    SmoothFront front = result;
    uint32_t diagonal = 0;
    while (front.has_room()) {
        const bool starts_component = !front.find_gate();
        if (starts_component) front.start_component();
        const Step step = read_smooth_step(symbols, front, header);
        const uint32_t first = front.surface.corner_count;
        const bool is_quick = tuned_for_speed && !starts_component;
        if (is_quick && step == ahead_triangle) {
            read_common_face<ahead_triangle>(symbols, front);
        } else if (is_quick && step == fresh_triangle) {
            read_common_face<fresh_triangle>(symbols, front);
        } else if (is_quick && step == ahead_fresh_quad) {
            read_common_face<ahead_fresh_quad>(symbols, front);
        } else if (step == border && !starts_component) {
            front.leave_as_border();
        } else if (!read_smooth_face(symbols, front, step, starts_component)) {
            return false;
        }
        if (front.surface.corner_count == first + 4 && header.has_diagonals) {
            diagonal = at_most(symbols.symbol(smooth_diagonal_context(diagonal, step)), 2);
            front.surface.diagonals[front.surface.face_count - 1] = uint8_t(diagonal);
        }
    }
    reader = symbols;
    result.surface = front.surface;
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

PK_FLATTENED inline void read_smooth_points(SymbolReader& reader, SmoothPoints points, uint32_t count) {
    SymbolReader symbols = reader;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        const SmoothGuess guess = points.guess(vertex);
        const int32_t first = symbols.signed_number(guess.in_plane_context(), fine_bins);
        const int32_t second = symbols.signed_number(guess.in_plane_context(), fine_bins);
        const uint32_t miss = size_of_miss(first) + size_of_miss(second);
        const int32_t third = symbols.signed_number(guess.off_plane_context(miss), fine_bins);
        points.settle(vertex, guess, {first, second, wrapping_sum(guess.rise(first, second), third)},
                      {miss, size_of_miss(third)});
    }
    reader = symbols;
}

inline void read_low_bits(SymbolReader& symbols, const Surface& surface, uint32_t bits) {
    for (uint32_t vertex = 0; vertex < surface.vertex_count; vertex++) {
        for (int32_t& value : surface.points[vertex].axis) value = int32_t(uint32_t(value) << bits | symbols.many_raw(bits));
    }
}

// `surface` has room for it, and nothing in it.
template <class Reader>
void read_smooth(Reader& reader, SymbolReader& symbols, const SurfaceHeader& header, Surface& surface) {
    SmoothFront front(reader, header.size, surface);
    WeightRow* const rows = reader.template uncleared<WeightRow>(row::count);
    if (reader.failed() || !reader.require(read_smooth_faces(symbols, front, header))) return;
    surface = front.surface;
    reader.note_unread(symbols.bytes_left());
    reader.account(Topic::positions);
    read_weights(symbols, rows);
    const SmoothPoints points(reader, front, rows);
    if (reader.failed()) return;
    read_smooth_points(symbols, points, surface.vertex_count);
    if (header.shift) read_low_bits(symbols, surface, header.shift);
}

}  // namespace pk::fast
