// The experts that vote for values of a coordinate: the neighbours, the match, trapezoids and the dictionary.
#pragma once

#include "formats/codec/surface/chains.h"
#include "formats/codec/surface/neighbourhood.h"
#include "formats/codec/surface/partial_point.h"
#include "formats/codec/surface/peaks.h"

namespace pk::surface {

// The dictionary holds the places and the edges seen so far. An entry is the size of one component, without its sign,
// filed under each set of the other two in any order. So it serves for mirror images and quarter turns too.
class Experts {
public:
    // Starts as zeroed memory.
    template <class Coder>
    void prepare(Coder& coder, uint32_t corner_count) {
        constexpr Allowance allowance = {1 << 10, 4, 1 << 17};  // at most the last five thousand vertices or so
        if (size_.grows_with(corner_count, allowance)) dictionary_.grow(coder, size_.entries());
    }

    void remember(bool is_edge, const Vector& vector) {
        const uint32_t parts[] = {part_of(vector[0]), part_of(vector[1]), part_of(vector[2])};
        for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
            const uint32_t size = uint32_t(absolute(vector[i])) / cell;
            latest_[is_edge ? 3 : i].add(size);
            for (uint32_t given = 1; given < 4; given++) dictionary_.add(key(is_edge, given, parts[j], parts[k]), size);
        }
    }

    // `centre` is the grid's, and `copy` is where a match puts the vertex. Edges say nothing more if it `is_near`.
    void vote(Peaks& peaks, const PartialPoint& point, const Neighbourhood& around, const Trapezoids& trapezoids,
              const Vector& centre, const Vector& copy, bool is_near) const {
        const uint32_t axis = point.axis();
        for (uint32_t i = 0; i < around.count; i++) peaks.vote_again(neighbour, around.offsets[i][axis]);
        peaks.vote_around(match, copy[axis]);
        for (const Vector& corner : trapezoids.corners) {
            if (point.may_be(corner)) peaks.vote_around(trapezoid, corner[axis]);
        }
        const Vector anchors[3] = {centre, {}, around.offsets[Neighbourhood::far_end]};
        const uint32_t anchor_count = is_near ? 1 : 3;
        for (uint32_t i = 0; i < anchor_count; i++) {
            const bool is_edge = i > 0;
            const Length4 anchor = anchors[i][axis];
            uint32_t parts[2] = {};
            for (uint32_t k = 0; k < point.known; k++) {
                const Length4 coded = point.place[point.order[k]] - anchors[i][point.order[k]];
                peaks.vote(diagonal, anchor - coded);
                peaks.vote(diagonal, anchor + coded);
                parts[k] = part_of(coded);
            }
            peaks.vote(level + i, anchor);
            if (i == 2 && around.role % 2 != 0) continue;
            const uint32_t first = entry + is_edge * 6;
            const Latest& latest = latest_[is_edge ? 3 : axis];
            const uint32_t depth = is_edge ? tuning::edge_depth : tuning::place_depth;
            vote_for_sizes(peaks, first, anchor, latest.sizes + latest.first, latest.count < depth ? latest.count : depth, is_edge ? tuning::edge_reach : tuning::place_reach);
            for (uint32_t given = 1; given < 1u << point.known; given++) {
                uint32_t sizes[Latest::capacity];
                const uint32_t count =
                    dictionary_.find(key(is_edge, given, parts[0], parts[1]), tuning::dictionary_depth, sizes);
                vote_for_sizes(peaks, first + (given + 1) / 2 * 2, anchor, sizes, count, given == 3 ? tuning::peak_reach : tuning::given_reach);
            }
        }
        peaks.weigh();
    }

private:
    // The first feature of each expert.
    enum : uint32_t {
        neighbour = Peaks::first_expert,
        match = neighbour + 1,
        trapezoid = match + 2,
        level = trapezoid + 2,  // with an anchor: the centre, or either end of the new edges
        diagonal = level + 3,   // as far from an anchor as on an earlier axis
        entry = diagonal + 1,
    };
    static_assert(entry + 12 == peak_features);

    // The entries that are filed under nothing, newest first. Each is stored twice, so that they never wrap.
    struct Latest {
        static constexpr uint32_t capacity = 64;

        uint32_t first, count;
        uint32_t sizes[2 * capacity];

        void add(uint32_t size) {
            first = (first - 1) % capacity;
            sizes[first] = sizes[first + capacity] = size;
            count += count < capacity;
        }
    };

    static uint32_t part_of(Length4 value) { return hash(0, uint32_t(absolute(value))); }
    static uint32_t key(bool is_edge, uint32_t given, uint32_t first, uint32_t second) {
        return (given & 1 ? first : 0) + (given & 2 ? second : 0) + is_edge * 0x9e3779b1u;
    }

    // On both sides of the anchor. The first feature says that there was a vote, and the second how many and how new.
    static void vote_for_sizes(Peaks& peaks, uint32_t expert, Length4 anchor, const uint32_t* sizes, uint32_t count,
                               int32_t quarters) {
        const int32_t start = peaks.value_at(anchor), reach = peaks.reach_of(quarters);
        for (int32_t sign = -1; sign < 2; sign += 2) {
            if (start * sign > reach) continue;
            uint8_t ranks[Latest::capacity];
            uint32_t found = 0;
            for (uint32_t rank = 0; rank < count; rank++) {
                ranks[found] = uint8_t(rank);
                found += Peaks::is_within(start * sign + int32_t(sizes[rank]), reach) & (sizes[rank] > 0 || sign > 0);
            }
            for (uint32_t i = 0; i < found; i++) {
                int16_t* const features = peaks.features_at(start + sign * int32_t(sizes[ranks[i]]));
                features[expert] = feature_unit;
                Peaks::strengthen(features[expert + 1], tuning::oldest_strength + (tuning::newest_strength >> ranks[i] / 8));
            }
        }
    }

    Latest latest_[4];  // places by axis, and edges
    Chains dictionary_;
    TableSize size_;
};

}  // namespace pk::surface
