#include "lib/mesh/fast/write_smooth.h"

#include <algorithm>

#include "formats/codec/fast/read_smooth.h"
#include "lib/mesh/fast/train_weights.h"
#include "lib/mesh/fast/write_header.h"

namespace packer::fast {
namespace {

// Leaves most edges this long at most. Their residuals are so large that the bits below are noise.
constexpr uint32_t longest_usual_octave = 9;

uint32_t choose_raw_bits(const Script& script) {
    const pk::Surface& surface = script.surface;
    uint32_t counts[32] = {};
    for (uint32_t face = 0; face < surface.face_count; face++) {
        const uint32_t* const ends = surface.vertices + surface.face_starts[face];
        uint32_t sizes = 0;
        for (uint32_t axis = 0; axis < 3; axis++)
            sizes |= magnitude(surface.points[ends[0]].axis[axis] - surface.points[ends[1]].axis[axis]);
        counts[octave(sizes)]++;
    }
    uint32_t median = 0;
    for (uint32_t below = counts[0]; 2 * below < surface.face_count;) below += counts[++median];
    return excess(median, longest_usual_octave);
}

void write_smooth_step(Recording& out, const SmoothFront& front, const SurfaceHeader& header, Step step) {
    if (out.bit(usual_step_context(front, header), step == usual_step(header))) return;
    const uint32_t context = front.pivot_context();
    if (!header.prefers_quads && out.bit(bit::fresh_triangle[context], step == fresh_triangle)) return;
    out.symbol(symbol::smooth_step[context], step);
}

void write_smooth_faces(Recording& out, const Script& script, const SurfaceHeader& header, SmoothFront& front) {
    uint32_t diagonal = 0;
    for (const Move& move : script.moves) {
        const bool starts_component = !front.find_gate();
        if (starts_component) front.start_component();
        write_smooth_step(out, front, header, move.step);
        if (move.step == border) {
            front.leave_as_border();
            continue;
        }
        const uint32_t index = front.surface.face_count, degree = script.degree_of(index);
        write_degree(out, move.step, degree);
        const Stencil at_gate = front.stencil_at_gate(degree == 3);
        NewFace face = front.begin_face(degree, starts_component);
        write_links(out, script, move, front, face, [&] { front.note_fresh(face, at_gate, starts_component); });
        front.add_angles(face);
        if (degree != 4 || !header.has_diagonals) continue;
        out.symbol(smooth_diagonal_context(diagonal, move.step), script.surface.diagonals[index]);
        diagonal = script.surface.diagonals[index];
    }
}

void write_weights(Recording& out, const WeightRows& rows) {
    for (uint32_t index = 0; index < row::count; index++) {
        const bool is_kind = index < row::other_kind.end();
        const WeightRow usual = usual_row(index);
        if (!out.bit(bit::has_weights[is_kind], !std::ranges::equal(rows[index].weights, usual.weights))) continue;
        for (uint32_t i = 0; i < Stencil::neighbour_count; i++)
            out.signed_number(symbol::weight[is_kind], rows[index].weights[i] - usual.weights[i]);
    }
}

// Goes through the decoder's predictions, and calls `use(vertex, guess, residuals)`.
template <class Use>
void predict_points(const SmoothFront& front, std::span<const pk::GridPoint> truth, const WeightRows& rows, Use use) {
    Writer memory(pk::all_stages);
    SmoothPoints points(memory, front, rows.data());
    for (uint32_t vertex = 0; vertex < truth.size(); vertex++) {
        const SmoothGuess guess = points.guess(vertex);
        const pk::GridPoint& base = front.surface.points[front.stencils[vertex].base];
        int32_t moves[3];
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t axis = guess.plane.axes[i];
            moves[i] = pk::wrapping_difference(truth[vertex].axis[axis] - base.axis[axis], guess.whole(i));
        }
        const std::array residuals = {moves[0], moves[1], pk::wrapping_difference(moves[2], guess.rise(moves[0], moves[1]))};
        use(vertex, guess, residuals);
        points.settle(vertex, guess, moves, {size_of_miss(moves[0]) + size_of_miss(moves[1]), size_of_miss(residuals[2])});
    }
}

WeightRows choose_weights(const SmoothFront& front, std::span<const pk::GridPoint> truth, const SmoothEffort& effort) {
    constexpr size_t fewest_vertices = 24;  // below this, no weight pays for itself
    WeightRows rows;
    for (uint32_t index = 0; index < row::count; index++) rows[index] = usual_row(index);
    const size_t stride = (truth.size() / effort.most_samples) | 1;
    for (uint32_t round = 0; round < effort.training_rounds && truth.size() >= fewest_vertices; round++) {
        WeightTrainer trainer(front, truth);
        predict_points(front, truth, rows, [&](uint32_t vertex, const SmoothGuess& guess, const auto&) {
            if (vertex % stride == 0) trainer.add(vertex, guess, float(stride));
        });
        trainer.improve(rows);
    }
    return rows;
}

}  // namespace

void write_smooth(Recording& out, const Script& script, bool has_mirror_image, const SmoothEffort& effort) {
    const pk::Surface& surface = script.surface;
    const bool prefers_quads = 2 * surface.corner_count > 7 * surface.face_count;
    const SurfaceHeader header = {false,           script.has_diagonals(), prefers_quads, has_mirror_image,
                                  choose_raw_bits(script), script.size};
    write_header(out, header);
    Writer memory(pk::all_stages);
    SmoothFront front(memory, script.size, start_surface(memory, header, script.size));
    write_smooth_faces(out, script, header, front);

    std::vector<pk::GridPoint> truth(surface.points, surface.points + surface.vertex_count);
    for (pk::GridPoint& point : truth) {
        for (int32_t& value : point.axis) value >>= header.shift;
    }
    const WeightRows rows = choose_weights(front, truth, effort);
    write_weights(out, rows);
    predict_points(front, truth, rows, [&](uint32_t, const SmoothGuess& guess, const std::array<int32_t, 3>& residuals) {
        out.signed_number(guess.in_plane_context(), residuals[0], fine_bins);
        out.signed_number(guess.in_plane_context(), residuals[1], fine_bins);
        const uint32_t miss = size_of_miss(residuals[0]) + size_of_miss(residuals[1]);
        out.signed_number(guess.off_plane_context(miss), residuals[2], fine_bins);
    });
    for (uint32_t vertex = 0; vertex < surface.vertex_count && header.shift; vertex++) {
        for (const int32_t value : surface.points[vertex].axis) out.many_raw(header.shift, uint32_t(value));
    }
}

}  // namespace packer::fast
