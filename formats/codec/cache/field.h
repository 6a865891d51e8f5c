// A field is three integers for each point: a frame, or a mode. Each point's step from the field before is predicted
// from its neighbours' steps, and from its own last three and theirs. What that misses is a point of the body-centred
// cubic lattice, whose coordinates are all even or all odd: for the same greatest distance, its cells are 1.86 times
// as large as cubes. Conway and Sloane, "Sphere packings, lattices and groups", chapter 2.
#pragma once

#include "formats/codec/cache/neighbours.h"
#include "formats/codec/fast/vectors.h"

namespace pk::cache {

// A miss of 1 is 2^miss_bits in a field, so that predictions are finer than the lattice.
constexpr uint32_t miss_bits = 3;

using Triple = fast::Point;  // its fourth number is 0

// What a point's next step is predicted from.
struct Past {
    static constexpr uint32_t depth = 3;

    Triple value;
    int16_t steps[depth][8];  // latest first; for each axis its own step, and that which its neighbours suggested
};

// Arrays with an element for each point.
struct Field {
    uint32_t point_count, neighbour_pairs;
    Neighbours* neighbours;
    Past* pasts;
    uint64_t* steps;   // the latest, as four shorts
    uint64_t* unrest;  // likewise: a fading sum of the sizes of its misses
    Triple* misses;

    void forget_steps() const {
        for (uint32_t point = 0; point < point_count; point++)
            pasts[point] = {pasts[point].value, {}}, steps[point] = 0;
    }
    void forget_values() const {
        for (uint32_t point = 0; point < point_count; point++) pasts[point] = {}, steps[point] = 0;
    }
    void forget_misses() const {
        for (uint32_t point = 0; point < point_count; point++) unrest[point] = 0;
    }
};

// How the tables of a field's misses are chosen.
struct MissContext {
    uint32_t first_table, level_shift;
    bool looks_around;
};

template <class Coder>
PK_FLATTENED void code_misses(Coder& shared, const Field& field, const MissContext context) {
    constexpr uint32_t most_counted = 500;  // so that all sums fit in 16 bits
    Coder coder = shared;
    const uint32_t point_count = field.point_count;
    uint64_t* const unrest = field.unrest;
    Triple* const misses = field.misses;
    for (uint32_t point = 0; point < point_count; point++) {
        const uint64_t own = unrest[point];
        const uint32_t* around = field.neighbours[point].points;
        const uint64_t expected = context.looks_around ? own + unrest[around[0]] + unrest[around[1]] : 3 * own;
        uint64_t latest = 0;
        uint32_t so_far = 0, parity = 0;
        PK_UNROLLED for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t level = level_of(uint16_t(expected >> 16 * axis) / 4 + 4 * so_far + 2, context.level_shift);
            const uint32_t halves = axis > 0;
            int32_t& miss = misses[point].axis[axis];
            const Number number = coder.number(context.first_table + 3 * level + halves + parity, axis,
                                               {magnitude(miss) >> halves, miss < 0});
            const uint32_t size = (number.magnitude << halves) + parity;
            miss = signed_value(size, number.is_negative);
            parity = size % 2;
            so_far += at_most(size, most_counted);
            latest |= uint64_t(at_most(size, most_counted)) << 16 * axis;
        }
        unrest[point] = own - (own >> 2 & 0x3fff3fff3fff) + 8 * latest;
    }
    shared = coder;
}

template <int pair>
PK_INLINE fast::Ints weighted_pair(const uint64_t* steps, const Neighbours& neighbours) {
    using namespace fast;
    const uint32_t* points = neighbours.points + 2 * pair;
    return multiply_pairs<pair>(interleave(shorts_of(steps[points[0]]), shorts_of(steps[points[1]])),
                                load(neighbours.weights));
}

// Makes the next field. `miss_of(point, predicted)` is what to add to a point's predicted value.
template <class MissOf>
PK_FLATTENED void predict_field(const Field field, const Filter& filter, MissOf miss_of) {
    using namespace fast;
    const Shorts taps = load(filter.taps);
    const uint32_t shift = filter.shift;
    for (uint32_t point = 0; point < field.point_count; point++) {
        const Neighbours& neighbours = field.neighbours[point];
        Ints around = all_ints(whole_weight / 2) + weighted_pair<1>(field.steps, neighbours);
        if (field.neighbour_pairs > 2)
            around = around + weighted_pair<2>(field.steps, neighbours) + weighted_pair<3>(field.steps, neighbours);
        const Shorts suggested = narrow((around + weighted_pair<0>(field.steps, neighbours)) >> weight_bits);

        Past& past = field.pasts[point];
        const Ints value = load(past.value.axis);
        const Shorts last = load(past.steps[0]), second = load(past.steps[1]);
        const Ints sum = all_ints(Filter::one / 2) + multiply_pairs<1>(last, taps) + multiply_pairs<2>(second, taps) +
                         multiply_pairs<3>(load(past.steps[2]), taps) +
                         multiply_pairs<0>(interleave(suggested, narrow(value >> shift)), taps);
        const Ints predicted = sum >> Filter::tap_bits << shift;
        const Ints step = predicted + (miss_of(point, value + predicted) << miss_bits);

        const Shorts own = narrow(step >> shift);
        field.steps[point] = word_of(own);
        store(value + step, past.value.axis);
        store(interleave(own, suggested), past.steps[0]);
        store(last, past.steps[1]);
        store(second, past.steps[2]);
    }
}

// A writer has choose_miss(point, predicted).
template <class Coder>
void code_field(Coder& coder, const Field& field, const Filter& filter, const MissContext& context) {
    if constexpr (Coder::reads) code_misses(coder, field, context);
    predict_field(field, filter, [&coder, misses = field.misses](uint32_t point, fast::Ints predicted) {
        if constexpr (!Coder::reads) misses[point] = coder.choose_miss(point, predicted);
        return fast::load(misses[point].axis);
    });
    if constexpr (!Coder::reads) code_misses(coder, field, context);
}

}  // namespace pk::cache
