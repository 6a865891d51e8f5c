// What the model knows of an answer that it might give. Each fact has a name of one byte.
#pragma once

#include "formats/codec/tiny/matches.h"

namespace pk::tiny {

// The places that answers are measured against. The first six are those of the Trail so far.
enum Anchor : uint8_t {
    behind_last,
    behind_first,
    first,
    second,
    third,
    fourth,
    last,
    ahead,  // this and the next are as in byte_source.h
    back,
    best_match,
    parallelogram,
    onward,     // the side behind, once more
    trapezoid,  // the parallelogram's corner, slid along either side until the quad is its own mirror image
    other_trapezoid,
    above,  // along the normal from `last`
    origin,
    anchor_count
};
static_assert(last == Trail::size);

// The facts that are not distances.
enum PlainFact : uint8_t {
    nothing,
    situation,  // which corner of which size of face is asked for, and whether there is a gate
    asked_lanes,
    surface_number,
    rank,  // of the answer among those that are offered
    rank_bits,
    least_miss,  // of any match
    all_votes,   // these four are bit lengths
    exact_votes,
    exact_share,
    near_share,
    plain_fact_count
};

// Any other fact is the square of the distance from the answer to an anchor. Its name is that anchor and these.
constexpr uint8_t in_lane = 16, in_earlier_lanes = 32;  // with neither, it is over x, y and z
constexpr uint8_t roughly = 64;                         // as a bit length
constexpr uint8_t from_last = 128;                      // in place of the answer
constexpr uint8_t angle = 240;  // with an anchor alone: the angle at `last` between it and the answer

// Of up to 62 bits.
inline uint32_t long_bit_length(uint64_t value) {
    const uint32_t high = uint32_t(value >> 31);
    return high ? 31 + bit_length(high) : bit_length(uint32_t(value));
}

struct Facts {
    uint32_t plain[in_lane];
    Place answer;
    Place anchors[anchor_count];

    // Those below the lowest that is asked for.
    uint32_t earlier_lanes() const { return (plain[asked_lanes] - 1) & ~plain[asked_lanes]; }

    uint32_t operator[](uint32_t name) const {
        if (name < in_lane) return plain[name];
        if (name >= angle) return angle_to(anchors[name - angle]);
        const uint32_t lanes =
            (name & in_lane ? plain[asked_lanes] : 0) | (name & in_earlier_lanes ? earlier_lanes() : 0);
        const uint32_t square = square_distance(name & from_last ? anchors[last] : answer, anchors[name % in_lane],
                                                name & (in_lane | in_earlier_lanes) ? lanes : all_axes);
        return name & roughly ? bit_length(square) : square;
    }

    // Sets the anchors, when so many corners of the new face are known. Returns where its trail ends.
    uint32_t survey(const Front& front, uint32_t known) {
        for (uint32_t i = 0; i < Trail::size; i++) {
            anchors[i] = i < Trail::start && front.gate
                             ? place_around(front.gate, 3 * int32_t(i) - 1)
                             : (i - Trail::start < known ? front.face[i - Trail::start].from : front.last)->place;
        }
        answer = anchors[last] = front.last->place;
        anchors[ahead] = front.last->before;
        anchors[back] = front.face->from->after;
        guess_places(known == 2);
        return known < 4 ? Trail::start + known : Trail::size;
    }

    void count_votes(const Matches& matches) {
        const uint32_t lanes = plain[asked_lanes];
        uint64_t all = 0, near = 0, exact = 0;
        for (const Match* match = matches.list; match != matches.list + matches.count; match++) {
            const uint64_t weight = match->miss < 48 ? uint64_t{1} << 48 >> match->miss : 0;
            const uint32_t miss = bit_length(square_distance(answer, match->next, lanes));
            all += weight;
            near += weight >> miss;
            if (!miss) exact += weight;
        }
        const uint32_t all_bits = long_bit_length(all), exact_bits = long_bit_length(exact);
        plain[least_miss] = matches.least_miss / 3;
        plain[all_votes] = all_bits / 2;
        plain[exact_votes] = exact_bits / 2;
        plain[exact_share] = exact ? all_bits + 1 - exact_bits : 0;
        plain[near_share] = all_bits - long_bit_length(near);
    }

private:
    // The bit length of 256 times the square of the cosine, with its sign. Only the lanes so far count.
    uint32_t angle_to(const Place& anchor) const {
        const uint32_t lanes = plain[asked_lanes] | earlier_lanes();
        const uint32_t square = square_distance(answer, anchors[last], lanes);
        const uint32_t twice_dot =
            square + square_distance(anchor, anchors[last], lanes) - square_distance(answer, anchor, lanes);
        const uint32_t size =
            bit_length(twice_dot * twice_dot / (square * square_distance(anchor, anchors[last], all_axes) / 64 + 1));
        return int32_t(twice_dot) < 0 ? 0 - size : size;
    }

    void guess_places(bool leaves_gate) {
        const Place &corner = anchors[last], &before = anchors[second - leaves_gate];
        const Place &opposite = anchors[leaves_gate ? back : first], &flat = anchors[first - leaves_gate];
        const uint32_t squares[2] = {square_distance(corner, before, all_axes),
                                     square_distance(opposite, before, all_axes)};
        const uint32_t twice_dot = squares[0] + squares[1] - square_distance(corner, opposite, all_axes);
        const auto side = [&](const Place& end, uint32_t lane) { return end.lanes[lane] - before.lanes[lane]; };
        const auto share = [&](uint32_t value, uint32_t which) {
            return uint32_t(int32_t(value) / int32_t(squares[which] % (1u << 30) + 1));
        };
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            const uint32_t sum = anchors[parallelogram].lanes[lane] = corner.lanes[lane] + side(opposite, lane);
            anchors[onward].lanes[lane] =
                2 * anchors[first + leaves_gate].lanes[lane] - anchors[behind_first - leaves_gate].lanes[lane];
            for (uint32_t which = 0; which < 2; which++) {
                const uint32_t halves = share(2 * twice_dot * side(which ? opposite : corner, lane), which);
                anchors[trapezoid + which].lanes[lane] = sum - uint32_t(int32_t(halves + 1) >> 1);
            }
            const uint32_t next = (lane + 1) % 3, other = (lane + 2) % 3;
            anchors[above].lanes[lane] =
                corner.lanes[lane] +
                share(32 * (side(corner, next) * side(flat, other) - side(corner, other) * side(flat, next)), 0);
        }
    }
};

}  // namespace pk::tiny
