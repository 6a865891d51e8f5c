// The experts that vote for values of a coordinate: the neighbours, the match, trapezoids and the dictionary.
#pragma once

#include "formats/codec/surface/chains.h"
#include "formats/codec/surface/neighbourhood.h"
#include "formats/codec/surface/partial_point.h"
#include "formats/codec/surface/peaks.h"
#include "formats/codec/table_size.h"

namespace pk::surface {

// The dictionary holds the places and the edges seen so far. An entry is the size of one component, without its sign,
// filed under each of the other two and under both. So it serves for mirror images and quarter turns too.
class Experts {
public:
    // Starts as zeroed memory.
    template <class Coder>
    void prepare(Coder& coder, uint32_t corner_count) {
        constexpr Allowance allowance = {1 << 10, 3, 1 << 17};  // at most the last five thousand vertices or so
        if (size_.grows_with(corner_count, allowance)) dictionary_.grow(coder, size_.entries());
    }

    void remember(bool is_edge, const Vector& vector) {
        const uint32_t parts[] = {part_of(vector[0]), part_of(vector[1]), part_of(vector[2])};
        PK_UNROLLED for (uint32_t i = 0, j = 1, k = 2; i < 3; j = k, k = i++) {
            const uint32_t size = uint32_t(absolute(vector[i])) / cell;
            if (!is_edge) latest_[i].add(size);
            const uint32_t keys[] = {parts[j], parts[k], parts[j] + parts[k]};
            PK_UNROLLED for (const uint32_t key : keys) dictionary_.add(key + is_edge * edge_salt, size);
        }
    }

    // `centre` is the grid's, and `copy` is where a match puts the vertex. Edges say nothing more if it `is_near`.
    void vote(Peaks& peaks, const PartialPoint& point, const Neighbourhood& around, const Trapezoids& trapezoids,
              const Vector& centre, const Vector& copy, bool is_near) const {
        const uint32_t axis = point.axis();
        for (uint32_t i = 0; i < around.count; i++) peaks.vote(neighbour, around.offsets[i][axis]);
        peaks.vote_around(match, copy[axis]);
        for (const Vector& corner : trapezoids.corners) {
            if (point.may_be(corner)) peaks.vote_around(trapezoid, corner[axis]);
        }
        vote_for_sizes(peaks, recent, recent, centre[axis], latest_[axis].newest(), Latest::capacity);
        peaks.vote(level, centre[axis]);
        if (!is_near) peaks.vote(level + 1, 0);
        if (point.known) {
            vote_from(peaks, point, centre, false);
            if (!is_near) vote_from(peaks, point, {}, true);
            if (!is_near && around.role % 2 == 0) vote_from(peaks, point, around.offsets[Neighbourhood::far_end], true);
        }
        peaks.weigh();
    }

private:
    // The first feature of each expert.
    enum : uint32_t {
        neighbour = Peaks::first_expert,
        match,
        trapezoid = match + 2,
        level = trapezoid + 2,  // with the centre, or with the origin
        diagonal = level + 2,   // as far from an anchor as on an earlier axis
        recent,                 // a size that one of the latest places had on this axis
        entry,
    };
    static_assert(entry + 4 == row_size);

    static constexpr uint32_t edge_salt = 0x9e3779b1u;

    // Each is stored twice, so that they never wrap.
    class Latest {
    public:
        static constexpr uint32_t capacity = 16;

        const uint32_t* newest() const { return sizes_ + first_; }
        void add(uint32_t size) {
            first_ = (first_ - 1) % capacity;
            sizes_[first_] = sizes_[first_ + capacity] = size;
        }

    private:
        uint32_t first_;
        uint32_t sizes_[2 * capacity];
    };

    static uint32_t part_of(Length4 value) { return hash(0, uint32_t(absolute(value))); }

    // The anchor is the centre, or either end of the new edges.
    void vote_from(Peaks& peaks, const PartialPoint& point, const Vector& anchor, bool is_edge) const {
        const Length4 start = anchor[point.axis()];
        uint32_t key = is_edge * edge_salt;
        for (uint32_t k = 0; k < point.known; k++) {
            const Length4 coded = point.place[point.order[k]] - anchor[point.order[k]];
            peaks.vote(diagonal, start - coded);
            peaks.vote(diagonal, start + coded);
            key += part_of(coded);
        }
        uint32_t sizes[Latest::capacity];
        const uint32_t count = dictionary_.find(key, tuning::dictionary_depth, sizes), first = entry + 2 * is_edge;
        if (count) vote_for_sizes(peaks, first, first + 1, start, sizes, count);
    }

    // On both sides of the anchor. The feature `any` says that there was a vote, and `many` how many, and how new.
    PK_INLINE static void vote_for_sizes(Peaks& peaks, uint32_t any, uint32_t many, Length4 anchor,
                                         const uint32_t* sizes, uint32_t count) {
        const int32_t start = peaks.value_at(anchor),
                      reach = peaks.reach_of(any == recent ? tuning::recent_reach : tuning::peak_reach);
        for (int32_t sign = -1; sign < 2; sign += 2) {
            if (start * sign > reach) continue;
            uint8_t ranks[Latest::capacity];
            uint32_t found = 0;
            const uint32_t least = sign < 0 || any == recent;  // 0 has one vote, or that of `level`
            for (uint32_t rank = 0; rank < count; rank++) {
                ranks[found] = uint8_t(rank);
                found += Peaks::is_within(start * sign + int32_t(sizes[rank]), reach) & (sizes[rank] >= least);
            }
            for (uint32_t i = 0; i < found; i++) {
                int16_t* const features = peaks.features_at(start + sign * int32_t(sizes[ranks[i]]));
                if (any != many) features[any] = feature_unit;
                Peaks::strengthen(features[many], tuning::newest_strength - tuning::fading * ranks[i]);
            }
        }
    }

    Latest latest_[3];  // by axis
    Chains dictionary_;
    TableSize size_;
};

}  // namespace pk::surface
