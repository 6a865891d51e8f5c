// The points of a crafted surface that are no exact copies. Modellers work along the axes, so a coordinate is often
// that of a neighbour. Any other is a residual.
#pragma once

#include "formats/codec/fast/crafted_front.h"

namespace pk::fast {

// Where a coordinate comes from.
enum Choice : uint32_t { as_guess, as_left, as_right, as_copy, opposite_left, with_residual };

//          new o                 new o- - - -o         new o-------o right
//             / \                    |       |             |       |
//       left o---o right        left o-------o right  left o-------o across
//             \ /                    |
//            across           across o
//          `in_triangle`            `opening`              `closing`
class Surroundings {
public:
    enum Kind : uint32_t { in_triangle, opening, closing, first_vertex, second_vertex };

    Surroundings(const CraftedFront& front, Kind kind, Ints left, Ints right, Ints across, const Ints* copied)
        : Surroundings(front, kind, left, right, across, copied, left + (kind == opening ? left : right) - across) {}

    uint32_t axis() const { return axis_; }
    int32_t offered(Choice choice) const { return offers_[choice].axis[axis()]; }

    // Which neighbours agree on this axis, and whether an axis before it had a residual.
    uint32_t choice_context() const {
        if (kind_ >= first_vertex) return symbol::choice[60 + 3 * (kind_ - first_vertex) + done_];
        const int32_t guess = offered(as_guess);
        const uint32_t agreement = (guess == offered(as_left)) + 2 * (guess == offered(as_right));
        return symbol::choice[(4 * kind_ + agreement) * 5 + (done_ ? 2 * done_ - 1 + (largest_residual_ != 0) : 0)];
    }

    uint32_t residual_context() const {
        const uint32_t scale = largest_residual_ ? (scale_ + octave(largest_residual_) + 3) / 2 : scale_;
        const uint32_t size = kind_ == first_vertex ? 7 : at_most(excess(scale, 4), 7);
        return symbol::coordinate[size + (kind_ == closing ? 8 + 8 * (done_ == 2) : 0)];
    }

    // Takes the coordinate on `axis()`, and goes on to the next.
    void settle(int32_t value, Choice choice) {
        const uint32_t residual = magnitude(wrapping_difference(value, offered(with_residual)));
        if (choice == with_residual && residual > largest_residual_) largest_residual_ = residual;
        moves_[done_] = wrapping_difference(value, offered(as_guess));
        axis_ = axis_ == 2 ? 0 : axis_ + 1;
        if (++done_ != 2) return;
        const int32_t on_plane = wrapping_sum(offered(as_guess), plane_.rise(moves_[0], moves_[1]));
        offers_[with_residual].axis[axis()] = on_plane;
        if (kind_ == closing) offers_[as_guess].axis[axis()] = on_plane;
    }

private:
    Surroundings(const CraftedFront& front, Kind kind, Ints left, Ints right, Ints across, const Ints* copied,
                 Ints guess)
        : kind_(kind),
          plane_(shortened(cross(front.rough_way(left, right), front.rough_way(across, guess)))),
          axis_(plane_.first_axis) {
        store(guess, offers_[as_guess].axis);
        store(left, offers_[as_left].axis);
        store(right, offers_[as_right].axis);
        store(copied ? *copied : left, offers_[as_copy].axis);
        store(all_ints(0) - left, offers_[opposite_left].axis);
        const Ints halfway = guess + ((left - guess + right - guess) >> 2);
        store(kind == closing ? guess : kind == in_triangle ? halfway : left, offers_[with_residual].axis);
        scale_ = front.shift + octave(sum_of_sizes(front.rough_way(left, kind == closing ? right : guess)) +
                                      sum_of_sizes(front.rough_way(left, right)) + 1);
    }

    // To 14 bits, so that it can be multiplied by a step.
    static Point shortened(const Point& normal) {
        const uint32_t shift = excess(octave(sum_of_sizes(normal)), 13);
        return {{normal.axis[0] >> shift, normal.axis[1] >> shift, normal.axis[2] >> shift, 0}};
    }

    Kind kind_;
    Plane plane_;
    uint32_t axis_;
    Point offers_[with_residual + 1];
    int32_t moves_[3] = {};
    uint32_t done_ = 0, scale_ = 0, largest_residual_ = 0;
};

// Of the first vertex of a component, which the front has just started. The one before started at `last_start`.
inline Surroundings around_first_vertex(const CraftedFront& front, uint32_t last_start) {
    const uint32_t vertex = front.surface.vertex_count - 2;
    const Ints last = vertex ? front.point(last_start) : all_ints(0), latest = vertex ? front.point(vertex - 1) : last;
    return {front, Surroundings::first_vertex, last, latest, latest, nullptr};
}

// Of the vertex at a corner of the face that is being filled: its corner 1 if it starts a component, or else `low`.
// `behind` is the point before the gate's start, in the face that has the gate.
inline Surroundings around_corner(const CraftedFront& front, const NewFace& face, uint32_t corner, Ints behind,
                                  const Copy* copy) {
    const uint32_t index = corner - face.first;
    const Ints left = front.point_at(corner - 1), right = front.point(front.nodes[face.ahead]);
    const Surroundings::Kind kind = index == 1           ? Surroundings::second_vertex
                                    : face.degree() == 3 ? Surroundings::in_triangle
                                    : corner < face.high ? Surroundings::opening
                                                         : Surroundings::closing;
    const Ints across = kind == Surroundings::closing || index > 2 ? front.point_at(corner - 2) : behind;
    return {front, kind, left, right, across, copy ? &copy->points[index] : nullptr};
}

// A close copy's point says which axes miss, and with this bit that some do by more than 1.
constexpr uint32_t wide_miss_flag = 8;

// On which axes the copy's edge into the point is flat, and whether the last close point missed on several.
inline uint32_t miss_context(const Point& guess, const Point& before, uint32_t last_missed) {
    uint32_t flat = 0;
    PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) flat |= uint32_t{guess.axis[axis] == before.axis[axis]}
                                                                  << axis;
    return symbol::missed_axes[2 * flat + ((last_missed & (last_missed - 1) & 7) != 0)];
}

}  // namespace pk::fast
