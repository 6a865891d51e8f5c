#include "lib/mesh/fast/write_crafted.h"

#include <algorithm>
#include <utility>

#include "formats/codec/fast/read_crafted.h"
#include "lib/mesh/fast/source_finder.h"
#include "lib/mesh/fast/write_header.h"

namespace packer::fast {
namespace {

// A copy that misses by more cells, summed over the axes, is cheaper as a face of its own.
constexpr uint32_t farthest_close_miss = 12;

// Rough ways must be short enough to multiply.
uint32_t choose_rough_shift(const pk::Surface& surface) {
    constexpr uint32_t longest_octave = 12;
    uint32_t sizes = 0;
    for (uint32_t face = 0; face < surface.face_count; face++) {
        for (uint32_t corner = surface.face_starts[face] + 1; corner < surface.face_starts[face + 1]; corner++) {
            const pk::GridPoint &from = surface.points[surface.vertices[corner - 1]],
                                &to = surface.points[surface.vertices[corner]];
            for (uint32_t axis = 0; axis < 3; axis++) sizes |= magnitude(to.axis[axis] - from.axis[axis]);
        }
    }
    return excess(octave(sizes), longest_octave);
}

class CraftedWriter {
public:
    // Without a `finder`, no face is a copy.
    CraftedWriter(Recording& out, const Script& script, const SurfaceHeader& header, SourceFinder* finder)
        : out_(out),
          script_(script),
          header_(header),
          finder_(finder),
          front_(memory_, script.size, start_surface(memory_, header, script.size), header.shift) {}

    // Returns the bits of each face.
    std::vector<float> write() {
        std::vector<float> face_bits;
        face_bits.reserve(script_.surface.face_count);
        for (const Move& move : script_.moves) {
            const bool starts_component = !front_.find_gate();
            if (starts_component) write_first_vertex();
            const double before = out_.bits();
            write_step(move, starts_component);
            if (move.step != border) face_bits.push_back(float(out_.bits() - before));
        }
        return face_bits;
    }

    const uint32_t* matches() const { return front_.surface.matches; }

private:
    Point true_point(uint32_t vertex) const {
        const int32_t* const axis = script_.surface.points[vertex].axis;
        return {{axis[0], axis[1], axis[2], 0}};
    }

    void write_first_vertex() {
        front_.start_component();
        const uint32_t vertex = front_.surface.vertex_count - 2;
        write_point(vertex, around_first_vertex(front_, last_start_));
        front_.points[vertex + 1] = front_.points[last_start_ = vertex];
    }

    void write_step(const Move& move, bool starts_component) {
        Copy copy;
        uint32_t context = 0;
        if (!starts_component) front_.inherit(copy, context);
        Verdict verdict = copy.exists() ? judge(copy, move) : unlike;
        Copy better;
        const std::optional<FoundSource> found = find_better(move, verdict, starts_component, better);
        if (copy.exists()) write_verdict(copy, found ? unlike : verdict, context);
        if (found || verdict == unlike)
            out_.symbol(front_.step_context(starts_component), found ? new_source : move.step);
        if (found) {
            write_source(*found, starts_component);
            copy = better;
            write_verdict(copy, verdict = judge(copy, move), named_copy_context);
        }
        if (move.step == border) {
            front_.leave_as_border();
        } else {
            write_face(move, copy, verdict, starts_component);
        }
    }

    Verdict judge(const Copy& copy, const Move& move) const {
        if (copy.step != move.step) return unlike;
        if (move.step == border) return exact;
        const pk::Surface& surface = script_.surface;
        const uint32_t face = front_.surface.face_count, diagonal = surface.diagonals[face];
        if ((diagonal == 0) != (copy.diagonal == 0)) return unlike;
        uint32_t worst = 0;
        for (uint32_t i = 1; i < 4; i++) {
            if (!(move.fresh >> i & 1)) continue;
            Point miss = true_point(surface.vertices[surface.face_starts[face] + i]);
            store(load(miss.axis) - copy.points[i], miss.axis);
            worst = std::max(worst, sum_of_sizes(miss));
        }
        return worst > farthest_close_miss ? unlike : Verdict((worst ? inexact : exact) + (diagonal != copy.diagonal));
    }

    // A source is taken only if the decoder, which finds links by position, makes this face of it.
    std::optional<FoundSource> find_better(const Move& move, Verdict inherited, bool starts_component, Copy& copy) {
        if (!finder_ || move.step >= other_face || inherited < inexact) return std::nullopt;
        const uint32_t face = front_.surface.face_count;
        const std::optional<FoundSource> found =
            finder_->find(face, *front_.motions, inherited == unlike, starts_component);
        if (!found) return std::nullopt;
        Motions& motions = *front_.motions;
        const uint32_t slot = found->rank ? motions.by_rank[found->rank - 1] : motions.next_slot();
        const Motion replaced = std::exchange(motions.slots[slot], found->motion);
        front_.predict(copy, {found->edge, slot, Trust::named}, starts_component);
        motions.slots[slot] = replaced;
        if (judge(copy, move) == unlike) return std::nullopt;
        finder_->take(face, *found);
        return found;
    }

    void write_verdict(const Copy& copy, Verdict verdict, uint32_t context) {
        if (!out_.bit(context, verdict == exact) && copy.is_face()) out_.symbol(verdict_context(copy.source), verdict);
    }

    void write_source(const FoundSource& found, bool starts_component) {
        out_.number(symbol::distance[starts_component], front_.surface.corner_count - 1 - found.edge);
        out_.number(symbol::motion[starts_component], found.rank);
        if (found.rank) {
            front_.motions->recall(found.rank - 1);
            return;
        }
        const uint32_t precision = precision_of(found.turn);
        out_.symbol(symbol::quaternion[0], 2 * precision + found.turn.mirrors);
        for (const int32_t component : found.turn.components) {
            if (out_.bit(bit::has_component[precision != 0], component != 0))
                out_.raw(Quaternion::bits_of(precision) + 1, 2 * (magnitude(component) - 1) + (component < 0));
        }
        front_.motions->add(found.motion);
    }

    void write_face(const Move& move, const Copy& suggested, Verdict verdict, bool starts_component) {
        const uint32_t index = front_.surface.face_count, degree = script_.degree_of(index);
        write_degree(out_, move.step, degree);
        const Copy* const copy = suggested.is_face() && degree == degree_of(suggested.step) ? &suggested : nullptr;
        const uint32_t behind = front_.corner_behind(starts_component);
        NewFace face = front_.begin_face(degree, starts_component);
        const auto write_corner = [&](uint32_t corner, uint32_t vertex) {
            if (verdict == unlike)
                return write_point(vertex, around_corner(front_, face, corner, front_.point_at(behind), copy));
            front_.points[vertex] = true_point(vertex);
            if (verdict >= inexact)
                write_miss(vertex, suggested.points[corner - face.first],
                           front_.points[front_.surface.vertices[corner - 1]]);
        };
        if (starts_component) write_corner(face.first + 1, front_.surface.vertex_count - 1);
        write_links(out_, script_, move, front_, face, [&] { write_corner(face.low, front_.surface.vertex_count); });
        const uint32_t diagonal = script_.surface.diagonals[index];
        if (verdict == unlike && degree == 4 && header_.has_diagonals)
            out_.symbol(front_.diagonal_context(face), diagonal);
        front_.leave_trails(face, diagonal, copy, verdict);
    }

    void write_point(uint32_t vertex, Surroundings around) {
        constexpr float residual_toll = 1;  // so that the choices that need none are learned
        const Point& point = front_.points[vertex] = true_point(vertex);
        for (uint32_t i = 0; i < 3; i++) {
            const int32_t value = point.axis[around.axis()];
            const int32_t residual = pk::wrapping_difference(value, around.offered(with_residual));
            const uint32_t context = around.choice_context();
            Choice best = with_residual;
            float least =
                residual_toll + out_.symbol_bits(context, best) + out_.signed_bits(around.residual_context(), residual);
            for (const Choice choice : {as_guess, as_left, as_right, as_copy, opposite_left}) {
                if (around.offered(choice) != value || out_.symbol_bits(context, choice) >= least) continue;
                least = out_.symbol_bits(context, choice);
                best = choice;
            }
            out_.symbol(context, best);
            if (best == with_residual) out_.signed_number(around.residual_context(), residual);
            around.settle(value, best);
        }
    }

    void write_miss(uint32_t vertex, Ints copied, const Point& before) {
        Point guess, miss;
        store(copied, guess.axis);
        store(front_.point(vertex) - copied, miss.axis);
        uint32_t axes = 0;
        for (uint32_t axis = 0; axis < 3; axis++)
            axes |= uint32_t{miss.axis[axis] != 0} << axis | (magnitude(miss.axis[axis]) > 1 ? wide_miss_flag : 0);
        out_.symbol(miss_context(guess, before, last_missed_), axes);
        last_missed_ = axes;
        for (const int32_t value : miss.axis) {
            if (value != 0 && axes & wide_miss_flag) out_.signed_number(symbol::wide_miss[0], value);
            if (value != 0 && !(axes & wide_miss_flag)) out_.raw(1, value < 0);
        }
    }

    Recording& out_;
    const Script& script_;
    const SurfaceHeader& header_;
    SourceFinder* finder_;
    Writer memory_{pk::all_stages};
    CraftedFront front_;
    uint32_t last_start_ = 0, last_missed_ = 0;
};

}  // namespace

void write_crafted(Recording& out, Script& script, bool has_mirror_image, const CraftedEffort& effort) {
    const SurfaceHeader header = {
        true, script.has_diagonals(), false, has_mirror_image, choose_rough_shift(script.surface), script.size};
    Recording without_copies;
    const std::vector<float> own_bits = CraftedWriter(without_copies, script, header, nullptr).write();
    SourceFinder finder(script, own_bits, header.shift != 0, effort);
    write_header(out, header);
    CraftedWriter writer(out, script, header, &finder);
    writer.write();
    script.surface.matches = script.memory.keep<uint32_t>(script.size.corners);
    std::copy_n(writer.matches(), script.size.corners, script.surface.matches);
}

}  // namespace packer::fast
