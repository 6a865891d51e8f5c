#include "lib/mesh/fast/write_smooth.h"

#include <algorithm>
#include <utility>

#include "formats/codec/fast/read_smooth.h"
#include "lib/mesh/fast/train_weights.h"
#include "lib/mesh/fast/write_header.h"

namespace packer::fast {
namespace {

// Leaves most edges this long at most. Their residuals are so large that the bits below are noise.
constexpr uint32_t longest_usual_octave = 7;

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

// Tells the steps, and gathers triangles into runs.
class StepWriter {
public:
    StepWriter(Recording& out, bool prefers_quads) : out_(out), prefers_quads_(prefers_quads) {}

    // `moves` starts with the one at the gate.
    void write(std::span<const Move> moves, const SmoothFront& front) {
        const uint32_t context = front.gate_context();
        if (left_in_run_ == 0) {
            left_in_run_ = uint32_t(std::ranges::find(moves, false, &Move::may_run) - moves.begin());
            const Step step = left_in_run_ ? triangle_run : moves.front().step;
            if (!prefers_quads_ || !out_.bit(bit::usual_quad[context], step == ahead_fresh_quad))
                out_.symbol(smooth_step_context(context, last_step_ == triangle_run), step);
            if (left_in_run_) out_.number(symbol::run_length[last_step_ == border], left_in_run_ - 1);
            last_step_ = step;
        }
        if (left_in_run_ == 0) return;
        left_in_run_--;
        out_.quick_bit(bit::fresh_triangle[context], moves.front().step == fresh_triangle);
        if (moves.front().step != fresh_triangle) out_.quick_bit(bit::notch[context], moves.front().is_notch);
    }

private:
    Recording& out_;
    bool prefers_quads_;
    Step last_step_ = border;
    uint32_t left_in_run_ = 0;
};

void write_smooth_faces(Recording& out, const Script& script, const SurfaceHeader& header, SmoothFront& front) {
    StepWriter steps(out, header.prefers_quads);
    uint32_t diagonal = 0;
    for (const Move& move : script.moves) {
        const bool starts_component = !front.find_gate();
        if (starts_component) front.start_component();
        steps.write({&move, &script.moves.back() + 1}, front);
        if (move.step == border) {
            front.leave_as_border();
            continue;
        }
        const uint32_t index = front.surface.face_count, degree = script.degree_of(index);
        write_degree(out, move.step, degree);
        const uint32_t gate = front.gate;
        if (move.is_notch) front.gate = front.nodes[gate].after;
        const Stencil at_gate = front.stencil_at_gate(degree == 3);
        NewFace face = front.begin_face(degree, starts_component);
        write_links(out, script, move, front, face, [&] { front.note_fresh(face, at_gate, starts_component); });
        front.add_angles(face);
        if (move.is_notch) front.gate = gate;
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

// Goes through the decoder's predictions, and calls `use(vertex, guess, misses)` before each point is written.
template <class Use>
void write_smooth_points(Recording& out, const SmoothFront& front, std::span<const pk::GridPoint> truth,
                         const WeightRows& rows, Use use) {
    Writer memory(pk::all_stages);
    SmoothPoints points(memory, front, rows.data());
    SmoothMisses misses(memory, truth.size());
    for (uint32_t vertex = 0; vertex < truth.size(); vertex++) {
        const SmoothGuess guess = points.guess(front.stencils[vertex], vertex);
        const Point guessed = SmoothPoints::way_of(word_of(guess.point));
        const auto move = [&](uint32_t i) {
            return int16_t(truth[vertex].axis[guess.plane.axis(i)] - guessed.axis[guess.plane.axis(i)]);
        };
        const int32_t first = move(0), second = move(1), third = int16_t(move(2) - guess.plane.rise(first, second));
        misses.look_around(front.stencils[vertex]);
        use(vertex, guess, misses);
        uint32_t in_plane = out.looked_up(misses.in_plane_context(), first);
        in_plane += out.looked_up(misses.in_plane_context(), second, Event::of_same_table);
        misses.note(vertex, in_plane, out.looked_up(misses.off_plane_context(in_plane), third));
        points.settle(vertex, guess, first, second, third);
    }
}

void write_high_bits(Recording& out, const SmoothFront& front, std::span<const pk::GridPoint> truth) {
    const auto is_short = [](const pk::GridPoint& point) {
        return std::ranges::all_of(point.axis, [](int32_t value) { return std::in_range<int16_t>(value); });
    };
    const bool are_short = std::ranges::all_of(truth, is_short);
    out.raw(1, !are_short);
    if (are_short) return;
    for (uint32_t vertex = 0, last = 0; vertex < truth.size(); vertex++) {
        const pk::GridPoint base = vertex ? truth[front.stencils[vertex].base] : pk::GridPoint{};
        std::array<int32_t, 3> wraps;
        for (uint32_t axis = 0; axis < 3; axis++)
            wraps[axis] = (truth[vertex].axis[axis] - base.axis[axis] + (1 << 15)) >> 16;
        if (wraps == std::array<int32_t, 3>{}) continue;
        out.number(symbol::correction[0], vertex + 1 - std::exchange(last, vertex + 1));
        for (const int32_t count : wraps) out.signed_number(symbol::correction[1], count);
    }
    out.number(symbol::correction[0], 0);
}

WeightRows choose_weights(const SmoothFront& front, std::span<const pk::GridPoint> truth, const SmoothEffort& effort) {
    constexpr size_t fewest_vertices = 24;  // below this, no weight pays for itself
    WeightRows rows;
    for (uint32_t index = 0; index < row::count; index++) rows[index] = usual_row(index);
    const size_t stride = (truth.size() / effort.most_samples) | 1;
    for (uint32_t round = 0; round < effort.training_rounds && truth.size() >= fewest_vertices; round++) {
        WeightTrainer trainer(front, truth);
        Recording rehearsal;
        write_smooth_points(rehearsal, front, truth, rows,
                            [&](uint32_t vertex, const SmoothGuess& guess, const SmoothMisses& misses) {
                                if (vertex % stride == 0) trainer.add(vertex, guess, misses, float(stride));
                            });
        trainer.improve(rows);
    }
    return rows;
}

}  // namespace

void write_smooth(Recording& out, const Script& script, bool has_mirror_image, const SmoothEffort& effort) {
    const pk::Surface& surface = script.surface;
    const bool prefers_quads = 2 * surface.corner_count > 7 * surface.face_count;
    const SurfaceHeader header = {
        false, script.has_diagonals(), prefers_quads, has_mirror_image, choose_raw_bits(script), script.size};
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
    write_smooth_points(out, front, truth, rows, [](const auto&...) {});
    write_high_bits(out, front, truth);
    for (uint32_t vertex = 0; vertex < surface.vertex_count && header.shift; vertex++) {
        for (const int32_t value : surface.points[vertex].axis) out.many_raw(header.shift, uint32_t(value));
    }
}

}  // namespace packer::fast
