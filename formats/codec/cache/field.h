// A field is three integers for each point: a frame, or a mode. Each point's step from the field before is predicted
// from its neighbours' steps, and from its own last three and theirs.
#pragma once

#include "formats/codec/cache/misses.h"

namespace pk::cache {

// A miss of 1 is 2^miss_bits in a field, so that predictions are finer than the lattice.
constexpr uint32_t miss_bits = 3;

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
    uint64_t* unrest;  // see misses.h; it has one more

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

template <int pair>
PK_INLINE fast::Ints weighted_pair(const uint64_t* steps, const Neighbours& neighbours) {
    using namespace fast;
    const uint32_t* points = neighbours.points + 2 * pair;
    return multiply_pairs<pair>(interleave(shorts_of(steps[points[0]]), shorts_of(steps[points[1]])),
                                load(neighbours.weights));
}

// Makes the next field. A writer has choose_miss(point, predicted), for a point's predicted value.
template <class Coder, class Misses>
PK_FLATTENED void code_field(Coder& shared, const Field field, const Filter& filter, const Misses misses) {
    Coder coder = shared;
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
        Ints predicted = sum >> Filter::tap_bits;
        if (shift) predicted = predicted << shift;  // it seldom is, and the next point waits for this one
        Triple miss = {};
        if constexpr (!Coder::reads) miss = coder.choose_miss(point, value + predicted);
        const Ints step = predicted + (misses.code(coder, point, miss) << miss_bits);

        const Shorts own = narrow(shift ? step >> shift : step);
        field.steps[point] = word_of(own);
        store(value + step, past.value.axis);
        store(interleave(own, suggested), past.steps[0]);
        store(last, past.steps[1]);
        store(second, past.steps[2]);
    }
    shared = coder;
}

}  // namespace pk::cache
