// Predicts each point of a smooth surface as a weighted sum of nine earlier ones. The weights are trained on the
// surface, and are a sum of rows: one for the kind of face, and in a triangle one for the valence of each vertex
// nearby. Only the low 16 bits of each coordinate take part, which are enough for the way to a neighbour.
#pragma once

#include "formats/codec/fast/smooth_front.h"
#include "formats/codec/fast/vectors.h"

namespace pk::fast {

// For the way from a stencil's base to each neighbour, in 64ths.
struct WeightRow {
    static constexpr uint32_t bits = 6;

    int16_t weights[Stencil::neighbour_count];
};

// Rows go by a number of triangles, modulo 8: those at a vertex, or those that came there after the stencil's.
namespace row {

constexpr Contexts left_at_pivot = {0, 8};
constexpr Contexts other_kind = left_at_pivot.then(Stencil::kind_count - 1);
constexpr Contexts own_valence = other_kind.then(8);
constexpr Contexts base_valence = own_valence.then(8);
constexpr Contexts pivot_valence = base_valence.then(8);
constexpr Contexts next_valence = pivot_valence.then(8);
constexpr Contexts left_at_base = next_valence.then(8);
constexpr uint32_t count = left_at_base.end();

}  // namespace row

// What the stored weights are added to: parallelograms, and for a quad's first corner a step straight on.
constexpr WeightRow usual_row(uint32_t index) {
    if (index < row::left_at_pivot.end()) return {{64, -64}};
    const uint32_t kind = index - row::other_kind.first + 1;
    if (kind == Stencil::usual_quad || kind == Stencil::closing) return {{-64, 0, 64}};
    return {{0, int16_t(kind == Stencil::opening ? -64 : 0)}};
}

// Calls `add(rows, angle)` for each row of a vertex, which is `rows[angle / 2]`. `angles` are those of the whole
// surface.
template <class Add>
void for_each_row(const Stencil& stencil, const Angle* angles, uint32_t vertex, Add add) {
    if (stencil.kind != Stencil::triangle) return add(row::other_kind, 2 * (stencil.kind - 1));
    const uint32_t base = angles[stencil.base], pivot = angles[stencil.neighbours[Stencil::pivot]];
    add(row::left_at_pivot, (pivot - stencil.pivot_angle) & 14);
    add(row::own_valence, angles[vertex] & 14);
    add(row::base_valence, base & 14);
    add(row::pivot_valence, pivot & 14);
    add(row::next_valence, angles[stencil.neighbours[Stencil::next]] & 14);
    add(row::left_at_base, (base - stencil.base_angle) & 14);
}

// How far the predictions were off at and around each vertex, which tells what to expect of the next.
class SmoothMisses {
public:
    template <class Memory>
    SmoothMisses(Memory& memory, uint32_t vertex_count) : misses_(memory.template uncleared<uint32_t>(vertex_count)) {
        if (!memory.failed()) misses_[0] = 0;
    }

    void look_around(const Stencil& stencil) {
        const uint32_t sum = misses_[stencil.base] + misses_[stencil.neighbours[Stencil::pivot]] +
                             misses_[stencil.neighbours[Stencil::next]];
        in_plane = sum & 0xffff;
        off_plane = sum >> 16;
    }

    uint32_t in_plane_context() const { return table::in_plane[level_of(in_plane + 4)]; }
    uint32_t off_plane_context(uint32_t own_miss) const { return table::off_plane[level_of(off_plane + own_miss)]; }

    // The sizes of the vertex's residuals, as Entry has them.
    void note(uint32_t vertex, uint32_t own_in_plane, uint32_t own_off_plane) {
        const auto sixth = [](uint32_t sum) { return sum * 43 >> 8; };
        misses_[vertex] = (2 * own_in_plane + sixth(in_plane)) | (4 * own_off_plane + sixth(off_plane)) << 16;
    }

    uint32_t in_plane = 0, off_plane = 0;  // summed over three neighbours

private:
    struct Levels {
        uint8_t of_halves[512];
    };

    // Two to an octave, from 0 to 13.
    static uint32_t level_of(uint32_t misses) {
        static constexpr Levels levels = [] {
            Levels result = {};
            for (uint32_t i = 0; i < 512; i++) result.of_halves[i] = uint8_t(at_most(half_octave(i + 4) - 4, 13));
            return result;
        }();
        return levels.of_halves[at_most(misses / 2, 511)];
    }

    uint32_t* misses_;  // in the plane, plus 2^16 times across it
};

struct SmoothGuess {
    Shorts point;
    Plane plane;
};

class SmoothPoints {
public:
    // The surface has all its faces.
    template <class Memory>
    SmoothPoints(Memory& memory, const SmoothFront& front, const WeightRow* rows)
        : angles_(front.angles),
          rows_(rows->weights),
          words_(memory.template uncleared<uint64_t>(front.surface.vertex_count)) {
        if (!memory.failed()) words_[0] = 0;
    }

    // The low bits of a point, as shorts_of takes them.
    uint64_t word(uint32_t vertex) const { return words_[vertex]; }

    SmoothGuess guess(const Stencil& stencil, uint32_t vertex) const {
        Shorts weights = all_shorts(0);
        for_each_row(stencil, angles_, vertex, [&](Contexts rows, size_t angle) {
            weights =
                weights + load(rows_ + rows.first * Stencil::neighbour_count + angle * (Stencil::neighbour_count / 2));
        });
        const auto point = [&](uint32_t neighbour) { return shorts_of(words_[stencil.neighbours[neighbour]]); };
        const Shorts base = shorts_of(words_[stencil.base]), bases = interleave(base, base);
        const auto pair = [&](uint32_t i) { return interleave(point(2 * i), point(2 * i + 1)) - bases; };
        const Ints sum = multiply_pairs<0>(pair(0), weights) + multiply_pairs<1>(pair(1), weights) +
                         (multiply_pairs<2>(pair(2), weights) + multiply_pairs<3>(pair(3), weights) + all_ints(32));
        const Shorts guess = base + narrow(sum >> WeightRow::bits);
        return {guess, Plane(cross(way_of(word_of(point(Stencil::next) - base)),
                                   way_of(word_of(guess - point(Stencil::pivot)))))};
    }

    // The residuals are along the plane's axes.
    void settle(uint32_t vertex, const SmoothGuess& guess, int32_t first, int32_t second, int32_t third) {
        const int32_t last = wrapping_sum(guess.plane.rise(first, second), third);
        const uint64_t moves = uint16_t(first) | uint32_t(second) << 16 | uint64_t{uint16_t(last)} << 32;
        const uint32_t turn = 16 * guess.plane.first_axis;
        words_[vertex] = word_of(guess.point + shorts_of(moves << turn | moves >> (48 - turn)));
    }

    static Point way_of(uint64_t word) { return {{int16_t(word), int16_t(word >> 16), int16_t(word >> 32), 0}}; }

private:
    const Angle* angles_;
    const int16_t* rows_;
    uint64_t* words_;
};

}  // namespace pk::fast
