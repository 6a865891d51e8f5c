// Predicts each point of a smooth surface as a weighted sum of nine earlier ones. The weights are trained on the
// surface, and are a sum of rows: one for the kind of face, and in a triangle one for the valence of each vertex nearby.
#pragma once

#include "formats/codec/fast/smooth_front.h"
#include "formats/codec/fast/vectors.h"

namespace pk::fast {

// For the way from a stencil's base to each neighbour, in 64ths.
struct WeightRow {
    static constexpr uint32_t bits = 6;

    int16_t weights[Stencil::neighbour_count];
};

namespace row {

constexpr Contexts triangle = {0, 4};                               // by the faces to come at the pivot
constexpr Contexts other_kind = triangle.then(Stencil::kind_count - 1);
constexpr Contexts own_valence = other_kind.then(5);
constexpr Contexts base_valence = own_valence.then(5);
constexpr Contexts pivot_valence = base_valence.then(5);
constexpr Contexts next_valence = pivot_valence.then(5);
constexpr Contexts left_at_base = next_valence.then(4);
constexpr uint32_t count = left_at_base.end();

constexpr uint32_t most_summed = 6;

}  // namespace row

// What the stored weights are added to: parallelograms, and for a quad's first corner a step straight on.
constexpr WeightRow usual_row(uint32_t index) {
    if (index < row::triangle.end()) return {{64, -64}};
    const uint32_t kind = index - row::other_kind.first + 1;
    if (kind == Stencil::usual_quad || kind == Stencil::closing) return {{-64, 0, 64}};
    return {{0, int16_t(kind == Stencil::opening ? -64 : 0)}};
}

// Calls `add(row)` for each row of a vertex. `angles` are those of the whole surface.
template <class Add>
void for_each_row(const Stencil& stencil, const Angle* angles, uint32_t vertex, Add add) {
    if (stencil.kind != Stencil::triangle) return add(row::other_kind[stencil.kind - 1]);
    static constexpr uint8_t valences[16] = {0, 0, 0, 0, 0, 1, 2, 3, 4, 4, 4, 4, 4, 4, 4, 4};
    static constexpr uint8_t of_pivot[2][8] = {{0, 0, 0, 2, 3, 3, 3, 3}, {1, 1, 1, 2, 3, 3, 3, 3}};
    static constexpr uint8_t of_base[8] = {0, 0, 0, 1, 2, 3, 3, 3};
    const auto triangles_since = [](Angle now, Angle then) { return uint32_t(now - then) >> 1 & 7; };
    const Angle base = angles[stencil.base], pivot = angles[stencil.neighbours[Stencil::pivot]],
                next = angles[stencil.neighbours[Stencil::next]];
    add(row::triangle[of_pivot[triangles_since(next, stencil.next_angle) > 2][triangles_since(pivot, stencil.pivot_angle)]]);
    add(row::own_valence[valences[angles[vertex] >> 1 & 15]]);
    add(row::base_valence[valences[base >> 1 & 15]]);
    add(row::pivot_valence[valences[pivot >> 1 & 15]]);
    add(row::next_valence[valences[next >> 1 & 15]]);
    add(row::left_at_base[of_base[triangles_since(base, stencil.base_angle)]]);
}

// How far the predictions at and around a vertex were off, in the plane and across it.
struct Misses {
    uint32_t in_plane, off_plane;
};

struct SmoothGuess {
    Point way;  // from the base, in 64ths, with a half added for rounding
    Plane plane;
    Misses nearby;

    uint32_t in_plane_context() const { return symbol::in_plane[at_most(half_octave(nearby.in_plane + 12) - 7, 15)]; }
    uint32_t off_plane_context(uint32_t own_miss) const {
        return symbol::off_plane[at_most(half_octave(nearby.off_plane + own_miss + 8) - 6, 15)];
    }

    int32_t whole(uint32_t i) const { return way.axis[plane.axes[i]] >> WeightRow::bits; }

    // What the residuals in the plane add to the prediction on the last axis.
    int32_t rise(int32_t first, int32_t second) const {
        const auto sixteenths = [&](uint32_t i) { return (way.axis[plane.axes[i]] & 63) >> 2; };
        const auto from_guess = [&](uint32_t i, int32_t residual) {
            return wrapping_difference(wrapping_product(residual, 16), sixteenths(i) - 8);
        };
        return wrapping_sum(plane.rise(from_guess(0, first), from_guess(1, second)), sixteenths(2)) >> 4;
    }
};

constexpr uint32_t size_of_miss(int32_t residual) { return at_most(magnitude(residual), 255); }

class SmoothPoints {
public:
    // The surface has all its faces.
    template <class Memory>
    SmoothPoints(Memory& memory, const SmoothFront& front, const WeightRow* rows)
        : stencils_(front.stencils),
          angles_(front.angles),
          rows_(rows),
          points_(front.surface.points),
          known_(memory.template uncleared<Known>(front.surface.vertex_count)) {
        if (memory.failed()) return;
        known_[0] = {};
        points_[0] = {};
    }

    SmoothGuess guess(uint32_t vertex) const {
        const Stencil& stencil = stencils_[vertex];
        Shorts weights = all_shorts(0);
        for_each_row(stencil, angles_, vertex, [&](uint32_t row) { weights = weights + load(rows_[row].weights); });
        const Known &base = known_[stencil.base], &pivot = known_[stencil.neighbours[Stencil::pivot]],
                    &next = known_[stencil.neighbours[Stencil::next]];
        const Shorts start = shorts_of(base.point), starts = interleave(start, start);
        const auto pair = [&](uint32_t i) {
            const uint32_t* const two = stencil.neighbours + 2 * i;
            return interleave(shorts_of(known_[two[0]].point), shorts_of(known_[two[1]].point)) - starts;
        };
        const Ints sum = multiply_pairs<0>(pair(0), weights) + multiply_pairs<1>(pair(1), weights) +
                         (multiply_pairs<2>(pair(2), weights) + multiply_pairs<3>(pair(3), weights) + all_ints(32));
        Point way;
        store(sum, way.axis);
        const Shorts from_pivot = narrow(sum >> WeightRow::bits) + (start - shorts_of(pivot.point));
        return {way,
                Plane(widen(shorts_of(next.point) - start), widen(from_pivot)),
                {base.misses.in_plane + pivot.misses.in_plane + next.misses.in_plane,
                 base.misses.off_plane + pivot.misses.off_plane + next.misses.off_plane}};
    }

    // `moves` lead from the rounded guess to the point, along the plane's axes. `own` are the sizes of its residuals.
    void settle(uint32_t vertex, const SmoothGuess& guess, const int32_t (&moves)[3], const Misses& own) {
        const uint32_t base = stencils_[vertex].base;
        uint64_t low_bits = 0;
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t axis = guess.plane.axes[i];
            const int32_t value = wrapping_sum(wrapping_sum(points_[base].axis[axis], guess.whole(i)), moves[i]);
            points_[vertex].axis[axis] = value;
            low_bits |= uint64_t{uint16_t(value)} << 16 * axis;
        }
        const auto sixth = [](uint32_t sum) { return sum * 43 >> 8; };
        known_[vertex] = {low_bits,
                          {2 * own.in_plane + sixth(guess.nearby.in_plane), 4 * own.off_plane + sixth(guess.nearby.off_plane)}};
    }

private:
    struct Known {
        uint64_t point;  // the low 16 bits of each coordinate, which are enough for the way to a neighbour
        Misses misses;
    };

    static Point widen(Shorts way) {
        const uint64_t word = word_of(way);
        return {{int16_t(word), int16_t(word >> 16), int16_t(word >> 32), 0}};
    }

    const Stencil* stencils_;
    const Angle* angles_;
    const WeightRow* rows_;
    GridPoint* points_;
    Known* known_;
};

}  // namespace pk::fast
