// Reads a crafted surface, such as a prop or a machine part: faces and points together, most of them copies.
#pragma once

#include "formats/codec/fast/crafted_points.h"
#include "formats/codec/fast/faces.h"
#include "formats/codec/fast/header.h"

namespace pk::fast {

constexpr uint32_t named_copy_context = bit::exact[14];

constexpr uint32_t verdict_context(const Source& source) { return symbol::verdict[uint32_t(source.trust) - 1]; }

class CraftedReader {
public:
    CraftedReader(const SymbolReader& symbols, const CraftedFront& front, bool has_diagonals)
        : symbols_(symbols), front_(front), has_diagonals_(has_diagonals) {}

    // It works on a copy of itself, which can stay in registers. False on damage.
    PK_FLATTENED static bool read(CraftedReader reader, SymbolReader& symbols, Surface& surface) {
        while (reader.front_.has_room()) {
            if (!reader.read_step()) return false;
        }
        if (!reader.front_.is_complete()) return false;
        reader.front_.copy_points_out();
        symbols = reader.symbols_;
        surface = reader.front_.surface;
        return true;
    }

private:
    bool read_step() {
        const bool starts_component = !front_.find_gate();
        Copy copy;
        uint32_t context = 0;
        if (starts_component) {
            front_.start_component();
            const uint32_t vertex = front_.surface.vertex_count - 2;
            read_point(vertex, around_first_vertex(front_, last_start_));
            front_.points[vertex + 1] = front_.points[last_start_ = vertex];
        } else {
            front_.inherit(copy, context);
        }
        Verdict verdict = copy.exists() ? read_verdict(copy, context) : unlike;
        if (PK_SIMD && verdict == exact && copy.step == ahead_fresh_quad) {
            add_usual_copy(copy);
            return true;
        }
        Step step = verdict == unlike ? Step(symbols_.symbol(front_.step_context(starts_component))) : copy.step;
        if (step == new_source) {
            const Source source = read_source(starts_component);
            if (!trusted && source.edge == none) return false;
            front_.predict(copy, source, starts_component);
            verdict = read_verdict(copy, named_copy_context);
            step = copy.step;
        }
        if (step != border || starts_component) return read_face(step, copy, verdict, starts_component);
        front_.leave_as_border();
        return true;
    }

    // As read_face does, for the commonest face.
    void add_usual_copy(const Copy& copy) {
        NewFace face = front_.begin_face(4, false);
        front_.link_ahead(face);
        store(copy.points[2], front_.points[front_.surface.vertex_count].axis);
        front_.link_fresh(face);
        front_.end_face(face, front_.may_close(face) && symbols_.bit(bit::closes[0]));
        front_.leave_trails(face, copy.diagonal, &copy, exact);
    }

    Verdict read_verdict(const Copy& copy, uint32_t context) {
        if (symbols_.bit(context)) return exact;
        return copy.is_face() ? Verdict(at_most(symbols_.symbol(verdict_context(copy.source)), unlike)) : unlike;
    }

    // Its edge is `none` on damage.
    Source read_source(bool starts_component) {
        const uint32_t edge = front_.surface.corner_count - 1 - symbols_.number(symbol::distance[starts_component]);
        const uint32_t rank = symbols_.number(symbol::motion[starts_component]);
        Motions& motions = *front_.motions;
        if (!trusted && (edge >= front_.surface.corner_count || !front_.can_be_copied(edge) || rank > motions.count))
            return {};
        return {edge, rank ? motions.recall(rank - 1) : motions.add(Motion(read_quaternion())), Trust::named};
    }

    Quaternion read_quaternion() {
        const uint32_t form = symbols_.symbol(symbol::quaternion[0]);
        Quaternion turn = {{}, (form & 1) != 0};
        for (int32_t& component : turn.components) {
            if (!symbols_.bit(bit::has_component[form > 1])) continue;
            const uint32_t bits = symbols_.raw(Quaternion::bits_of(form / 2) + 1);
            component = with_sign(int32_t(bits / 2 + 1), -int32_t(bits & 1));
        }
        return turn;
    }

    bool read_face(Step step, const Copy& suggested, Verdict verdict, bool starts_component) {
        const uint32_t degree = read_degree(symbols_, front_, step);
        if (!trusted && degree == 0) return false;
        const Copy* const copy = suggested.is_face() && degree == degree_of(suggested.step) ? &suggested : nullptr;
        const uint32_t behind = front_.corner_behind(starts_component);
        NewFace face = front_.begin_face(degree, starts_component);
        const auto read_corner = [&](uint32_t corner, uint32_t vertex) {
            if (verdict == unlike)
                return read_point(vertex, around_corner(front_, face, corner, front_.point_at(behind), copy));
            store(suggested.points[corner - face.first], front_.points[vertex].axis);
            if (verdict >= inexact)
                read_miss(front_.points[vertex], front_.points[front_.surface.vertices[corner - 1]]);
        };
        if (starts_component) read_corner(face.first + 1, front_.surface.vertex_count - 1);
        if (!read_links(symbols_, front_, face, step, [&] { read_corner(face.low, front_.surface.vertex_count); }))
            return false;

        uint32_t diagonal = 0;
        if (verdict != unlike) {
            diagonal = verdict & 1 && suggested.diagonal ? suggested.diagonal ^ 3 : suggested.diagonal;
        } else if (degree == 4 && has_diagonals_) {
            diagonal = at_most(symbols_.symbol(front_.diagonal_context(face)), 2);
        }
        front_.leave_trails(face, diagonal, copy, verdict);
        return true;
    }

    void read_point(uint32_t vertex, Surroundings around) {
        Point& point = front_.points[vertex] = {};
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            const Choice choice = Choice(at_most(symbols_.symbol(around.choice_context()), with_residual));
            const int32_t residual = choice == with_residual ? symbols_.signed_number(around.residual_context()) : 0;
            const int32_t value = point.axis[around.axis()] = wrapping_sum(around.offered(choice), residual);
            around.settle(value, choice);
        }
    }

    void read_miss(Point& point, const Point& before) {
        last_missed_ = symbols_.symbol(miss_context(point, before, last_missed_));
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t misses = last_missed_ >> axis & 1;
            const int32_t miss = last_missed_ & wide_miss_flag && misses
                                     ? symbols_.signed_number(symbol::wide_miss[0])
                                     : with_sign(int32_t(misses), -int32_t(symbols_.raw(misses)));
            point.axis[axis] = wrapping_sum(point.axis[axis], miss);
        }
    }

    SymbolReader symbols_;
    CraftedFront front_;
    bool has_diagonals_;
    uint32_t last_start_ = 0, last_missed_ = 0;
};

// `surface` has room for it, and nothing in it.
template <class Reader>
void read_crafted(Reader& reader, SymbolReader& symbols, const SurfaceHeader& header, Surface& surface) {
    reader.account(Topic::positions);
    symbols.models().start(of_crafted);
    const CraftedFront front(reader, header.size, surface, header.shift);
    if (!reader.failed()) reader.require(CraftedReader::read({symbols, front, header.has_diagonals}, symbols, surface));
}

}  // namespace pk::fast
