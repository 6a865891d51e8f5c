// Each point is predicted from a few that come before it. The faces give them and their usual weights, and a cache
// changes the weights where its own motion pays for that.
//
//        far       across            A `near` point shares an edge with `here`. One that is `across` shares edges with
//           \     /      \           two near ones, and makes a parallelogram with them: it counts against them, and
//            near -------- near      they count for more. A `far` one is next to only one, and usually counts for
//            nothing.
//                 \      /
//                   here
#pragma once

#include "formats/codec/cache/header.h"
#include "formats/codec/cache/points.h"

namespace pk::cache {

constexpr uint32_t weight_bits = 6;
constexpr int32_t whole_weight = 1 << weight_bits;

// The first few points that share an edge with one.
struct Ring {
    uint32_t count, points[most_neighbours];

    bool has(uint32_t point) const {
        for (uint32_t i = 0; i < count; i++) {
            if (points[i] == point) return true;
        }
        return false;
    }
    void add(uint32_t point) {
        if (count < most_neighbours && !has(point)) points[count++] = point;
    }
};

// The weights sum to 1. The unused ones are 0.
struct Neighbours {
    uint32_t points[most_neighbours];
    int16_t weights[most_neighbours];
};

// How many of a point's neighbours are near, near or across, and of any kind.
struct NeighbourCounts {
    uint32_t near, close, all;

    uint32_t kind_of(uint32_t neighbour) const { return (neighbour >= near) + (neighbour >= close); }
};

// `rings` has a zeroed one for each point.
inline void find_rings(const pk_player& cache, const uint32_t* point_of_vertex, Ring* rings) {
    for (const pk_cache_part* part = cache.parts; part != cache.parts + cache.part_count; part++) {
        const pk_primitive& primitive = *part->primitive;
        const uint32_t *corners = primitive.indices, *points = point_of_vertex + part->first_vertex;
        for (uint32_t face = 0; face < primitive.face_count; face++) {
            const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
            for (uint32_t corner = 0; corner < size; corner++) {
                const uint32_t from = points[corners[corner]], to = points[corners[corner + 1 < size ? corner + 1 : 0]];
                if (from != to) rings[from].add(to), rings[to].add(from);
            }
            corners += size;
        }
    }
}

// A point with no near one has itself, as it was a frame ago, and the point before it as a far one.
inline NeighbourCounts list_neighbours(const Ring* rings, uint32_t point, uint32_t room, Ring& list) {
    const auto offer = [&](uint32_t other) {
        if (other < point && list.count < room) list.add(other);
    };
    for (uint32_t i = 0; i < rings[point].count; i++) offer(rings[point].points[i]);
    if (list.count == 0) {
        list.add(point);
        offer(point - 1);
        return {1, 1, list.count};
    }
    const auto offer_those_next_to = [&](uint32_t near_count, uint32_t least_shared) {
        for (uint32_t i = 0; i < near_count; i++) {
            const Ring& ring = rings[list.points[i]];
            for (uint32_t j = 0; j < ring.count; j++) {
                uint32_t shared = 0;
                for (uint32_t k = 0; k < near_count; k++) shared += rings[list.points[k]].has(ring.points[j]);
                if (shared >= least_shared) offer(ring.points[j]);
            }
        }
        return list.count;
    };
    const uint32_t near = list.count, close = offer_those_next_to(near, 2);
    return {near, close, offer_those_next_to(near, 1)};
}

inline void make_weights_whole(Neighbours& neighbours) {
    int32_t rest = whole_weight;
    for (uint32_t i = 1; i < most_neighbours; i++) rest -= neighbours.weights[i];
    neighbours.weights[0] = int16_t(rest);
}

inline NeighbourCounts find_neighbours(const Ring* rings, uint32_t point, const Settings& settings, Neighbours& found) {
    Ring list = {};
    const NeighbourCounts counts = list_neighbours(rings, point, 2 * settings.neighbour_pairs, list);
    const uint32_t across = counts.close - counts.near, each = across ? settings.diagonal_share / across : 0;
    for (uint32_t i = 0; i < most_neighbours; i++) {
        found.points[i] = list.points[i];
        found.weights[i] = int16_t(i < counts.near ? (whole_weight - each * across) / counts.near : 0);
    }
    for (uint32_t i = counts.near; i < counts.close; i++) {
        found.weights[i] = int16_t(-int32_t(each));
        for (uint32_t near = 0, left = 2; near < counts.near && left > 0; near++) {
            if (!rings[list.points[near]].has(list.points[i])) continue;
            found.weights[near] = int16_t(found.weights[near] + each);
            left--;
        }
    }
    make_weights_whole(found);
    return counts;
}

// A writer's `neighbours` have the weights that it wants, which differ from the usual ones by whole steps.
template <class Coder>
void code_neighbours(Coder& coder, const Ring* rings, const Settings& settings, Neighbours* neighbours) {
    const int32_t step = int32_t(settings.weight_step);
    for (uint32_t point = 0; point < settings.point_count; point++) {
        Neighbours usual = {};
        const NeighbourCounts counts = find_neighbours(rings, point, settings, usual);
        for (uint32_t i = 1; i < counts.all && step > 0; i++) {
            const int32_t change = code_integer(coder, table::weights + counts.kind_of(i),
                                                (neighbours[point].weights[i] - usual.weights[i]) / step);
            usual.weights[i] = int16_t(wrapping_sum(usual.weights[i], wrapping_product(change, step)));
        }
        make_weights_whole(usual);
        neighbours[point] = usual;
    }
}

}  // namespace pk::cache
