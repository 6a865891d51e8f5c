// Finds the earlier faces that a symmetry of the grid takes near to what is known of the new one. Each votes on what
// comes next, with a weight that halves for each bit by which it has missed.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/tiny/front.h"

namespace pk::tiny {

// Sets of lanes have a bit for each.
constexpr uint32_t all_axes = 7, all_lanes = 15, last_lane = lane_count - 1;

inline uint32_t square_distance(const Place& a, const Place& b, uint32_t lanes) {
    uint32_t sum = 0;
    for (uint32_t lane = 0; lanes; lane++, lanes >>= 1) {
        const uint32_t difference = a.lanes[lane] - b.lanes[lane];
        sum += lanes & 1 ? difference * difference : 0;
    }
    return sum;
}

// Of its low 31 bits.
inline uint32_t bit_length(uint32_t value) { return 31 ^ uint32_t(PK_LEADING_ZEROS(2 * value + 1)); }

// The place of the corner that is so many on from an edge's start, around its face. `steps` is at least -3.
inline const Place& place_around(const Edge* edge, int32_t steps) {
    const Edge* const face = edge - edge->corner;
    return face[(edge->corner + face->size + uint32_t(steps)) % face->size].from->place;
}

// The places around an edge, which runs from 2 to 3, as offsets from its start.
//
//        1 ---- 2 . . . 5
//        |      |       :
//        0 ---- 3 . . . 4
//         behind    its face
struct Trail {
    static constexpr uint32_t size = 6, start = 2;

    Place places[size];
    uint32_t squares[size];  // of their lengths
    uint32_t face_size, diagonal;

    // Turns places into offsets. A mirror image is a rotation of the negated ones.
    void relate(uint32_t sign) {
        const Place origin = places[start];
        for (uint32_t i = 0; i < size; i++) {
            squares[i] = square_distance(places[i], origin, all_axes);
            for (uint32_t lane = 0; lane < lane_count; lane++)
                places[i].lanes[lane] = (places[i].lanes[lane] - origin.lanes[lane]) * sign;
        }
    }

    // A quarter turn, of z into x or into y.
    void turn(uint32_t axis) {
        for (Place& place : places) {
            const uint32_t old = place.lanes[axis];
            place.lanes[axis] = place.lanes[2];
            place.lanes[2] = 0 - old;
        }
    }
};

struct Match {
    Place next;  // its last lane is the size of the face or, once four corners are known, its diagonal
    uint32_t miss;
};

// Starts as zeroed memory.
struct Matches {
    static constexpr uint32_t reach = 4096, room = 64, most_tries = 48;
    static constexpr uint32_t worst_miss = 30, slack = 4;  // a match may miss by so much more than the best
    static constexpr uint32_t all_rotations = 0x1288a28;   // 24 quarter turns, with the axis of each as a bit

    uint32_t count, least_miss, trail_count;
    Place best;
    Match list[room];
    Trail trails[reach];           // the latest
    uint32_t gate_squares[reach];  // of the same, where they are quicker to search

    // Keeps the trails of an edge and its twin, each forwards and backwards.
    void add_trails(const Edge* edge) {
        for (uint32_t way = 0; way < 4; way++) {
            const uint32_t backwards = way & 1;
            const uint32_t index = trail_count++ % reach;
            Trail& trail = trails[index];
            for (uint32_t i = 0; i < Trail::size; i++) {
                const int32_t steps = i < Trail::start ? 3 * int32_t(i) - 1 : int32_t(i - Trail::start);
                trail.places[i] = place_around(i < Trail::start ? edge->twin : edge, backwards ? 1 - steps : steps);
            }
            trail.relate(1 - 2 * backwards);
            gate_squares[index] = trail.squares[3];
            const Edge* const face = edge - edge->corner;
            trail.face_size = face->size;
            trail.diagonal = face->diagonal && (edge->corner + backwards) & 1 ? face->diagonal ^ 3 : face->diagonal;
            if (backwards) edge = edge->twin;
        }
    }

    // `known` has the places of a trail, of which those from `first` to before `end` count.
    void find(const Place* known, uint32_t first, uint32_t end) {
        count = 0;
        least_miss = worst_miss;
        Trail own;
        for (uint32_t i = 0; i < Trail::size; i++) own.places[i] = known[i];
        own.relate(1);
        const uint32_t tolerance = own.squares[3] / 8 + 8;
        for (uint32_t age = 1, tries = most_tries; age <= reach && tries && end > 3; age++) {
            const uint32_t index = (trail_count - age) % reach;
            if (gate_squares[index] - own.squares[3] + tolerance > 2 * tolerance) continue;
            const Trail& trail = trails[index];
            uint32_t likely_miss = 0;
            for (uint32_t i = first; i < end; i++) likely_miss += unlikeness(trail.squares[i], own.squares[i]);
            if (3 * likely_miss > least_miss + 1) continue;
            tries--;
            Trail turned = trail;
            for (uint32_t turns = all_rotations; turns > 1; turned.turn(turns & 1), turns >>= 1) {
                uint32_t miss = 0;
                for (uint32_t i = end; i-- > first && miss < least_miss + slack;)
                    miss += bit_length(square_distance(turned.places[i], own.places[i], all_axes));
                if (miss < least_miss + slack) add_match(known[Trail::start], turned, end, miss);
            }
        }
    }

    // Once a lane of the answer is known.
    void reweigh(const Place& answer, uint32_t lanes) {
        for (Match* match = list; match != list + count; match++)
            match->miss += bit_length(square_distance(answer, match->next, lanes));
    }

private:
    // About the bit length of the square of the difference between two lengths, from their squares.
    static uint32_t unlikeness(uint32_t a, uint32_t b) {
        const uint32_t gap = 2 * bit_length(a < b ? b - a : a - b), scale = bit_length(a + b) + 1;
        return gap > scale ? gap - scale : 0;
    }

    void add_match(const Place& origin, const Trail& trail, uint32_t end, uint32_t miss) {
        Match match = {trail.places[end - (end == Trail::size)], miss};
        for (uint32_t lane = 0; lane < lane_count; lane++) match.next.lanes[lane] += origin.lanes[lane];
        if (miss + slack < least_miss) count = 0;
        if (miss < least_miss) {
            least_miss = miss;
            best = match.next;
        }
        match.next.lanes[last_lane] = end == Trail::size ? trail.diagonal : trail.face_size;
        if (count < room) list[count++] = match;
    }
};

}  // namespace pk::tiny
