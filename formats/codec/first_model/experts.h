// The experts that vote for values of a coordinate: the neighbours, the match, trapezoids and the dictionary.
#pragma once

#include "formats/codec/first_model/peaks.h"
#include "formats/codec/surface/chains.h"
#include "formats/codec/surface/neighbourhood.h"
#include "formats/codec/surface/partial_point.h"

namespace pk::first_model {

using surface::Chains, surface::Neighbourhood;

// The dictionary holds the places and the edges seen so far. An entry is the size of one component, without its sign,
// filed under each set of the other two in any order. So it serves for mirror images and quarter turns too.
class Experts {
public:
    // Starts as zeroed memory, and takes more when the first surface needs it.
    template <class Coder>
    void prepare(Coder& coder, uint32_t /*corner_count*/) {
        constexpr uint32_t slot_count = 1 << 17;  // the last five thousand vertices or so
        if (!dictionary_.has_slots()) dictionary_.grow(coder, slot_count);
    }

    void remember(bool is_edge, const Vector& vector) {
        for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
            for (uint32_t given = 0; given < 4; given++) {
                dictionary_.add(key(is_edge, i, given, vector[j], vector[k]), uint32_t(absolute(vector[i])));
            }
        }
    }

    // `centre` is the grid's, and `copy` is where a match puts the vertex. Edges say nothing more if it `is_near`.
    void vote(Peaks& peaks, const surface::PartialPoint& point, const Neighbourhood& around,
              const surface::Trapezoids& trapezoids, const Vector& centre, const Vector& copy, bool is_near) const {
        const uint32_t axis = point.axis();
        for (uint32_t i = 0; i < around.count; i++) peaks.vote(neighbour, around.offsets[i][axis], feature_unit);
        peaks.vote_around(match, copy[axis]);
        for (const Vector& corner : trapezoids.corners) {
            if (point.may_be(corner)) peaks.vote_around(trapezoid, corner[axis]);
        }
        const Vector anchors[3] = {centre, {}, around.offsets[Neighbourhood::far_end]};
        const uint32_t anchor_count = is_near ? 1 : 3;
        for (uint32_t i = 0; i < anchor_count; i++) {
            const bool is_edge = i > 0;
            const Length4 anchor = anchors[i][axis];
            Length4 coded[2];
            for (uint32_t k = 0; k < 2; k++) {
                coded[k] = point.place[point.order[k]] - anchors[i][point.order[k]];
                if (k < point.known) peaks.vote_both_ways(diagonal + is_edge, anchor, coded[k], 0);
            }
            peaks.vote(level + i, anchor, 0);
            if (i == 2 && around.role % 2 != 0) continue;
            for (uint32_t given = 0; given < 1u << point.known; given++) {
                uint32_t sizes[256];
                const uint32_t count = dictionary_.find(key(is_edge, axis, given, coded[0], coded[1]),
                                                        tuning::dictionary_depth >> (given > 0), sizes);
                for (uint32_t rank = 0; rank < count; rank++) {
                    const int32_t strength = 64 + feature_unit * tuning::recency / int32_t(rank + tuning::recency);
                    peaks.vote_both_ways(entry + is_edge * 6 + (given + 1) / 2 * 2, anchor, Length4(sizes[rank]),
                                         strength);
                }
            }
        }
        peaks.weigh();
    }

private:
    // The first feature of each expert.
    enum : uint32_t {
        neighbour = Peaks::first_expert,
        match = neighbour + 2,
        trapezoid = match + 2,
        level = trapezoid + 2,  // with an anchor: the centre, or either end of the new edges
        diagonal = level + 3,   // as far from an anchor as on an earlier axis
        entry = diagonal + 2,
    };
    static_assert(entry + 12 <= row_size);

    static uint32_t key(bool is_edge, uint32_t axis, uint32_t given, Length4 first, Length4 second) {
        const auto part = [](bool is_given, Length4 value) {
            return is_given ? hash(0, uint32_t(absolute(value))) : 0;
        };
        return hash(part(given & 1, first) + part(given & 2, second), is_edge ? 3 : given ? 4 : axis);
    }

    Chains dictionary_;
};

}  // namespace pk::first_model
