// The faces of a surface so far, and the edges along which it may grow. Corners share a point wherever they share a
// place, so nothing else is said of how faces meet.
#pragma once

#include "formats/codec/coder.h"

namespace pk::tiny {

constexpr uint32_t mix_in(uint32_t hash, uint32_t value) { return (hash + value) * 0x2f0b4c47; }

// x, y and z, and then a sheet, which tells apart points that must not be joined. All wrap.
constexpr uint32_t lane_count = 4;
struct Place {
    uint32_t lanes[lane_count];

    bool operator==(const Place&) const = default;

    uint32_t hash() const {
        uint32_t sum = 0;
        for (const uint32_t lane : lanes) sum = mix_in(sum, lane);
        return sum;
    }
};

struct Edge;

struct Point {
    Place place;
    Place before, after;  // the other ends of the latest edges, into it and out of it, that found no twin
    Edge* open;           // the edges out of it that have no twin, latest first
    uint32_t number;      // from 1, in the order of first use
};

// From a corner to the next of its face.
struct Edge {
    Point* from;
    Edge* next;       // around the face
    Edge* next_open;  // from the same point
    bool is_passed;   // whether it has a twin, or has been a gate

    // Of the face, on its first edge. The others have zeros.
    uint8_t diagonal;  // as in Surface
    uint32_t size;

    // Only a build that has a use for these sets them.
    Edge* twin;
    uint32_t corner;         // how many edges of the face are before it
    uint32_t copy_distance;  // how far back the edge is whose corner it copies, or 0

    Point* to() const { return next->from; }
};

struct Front {
    // These keep the work in proportion. An edge looks no further for its twin, and more probes are damage.
    static constexpr uint32_t twin_reach = 16, most_probes = 64;
    static constexpr bool keeps_twins = built<MeshStage::attributes> || built<MeshStage::modelled_meshes>;

    Point* table;  // a hash table, with room for the probes after its end
    uint32_t table_size;
    uint32_t point_count, face_count, split_count;  // so far. The last is of the faces that have a diagonal
    uint32_t corner_count;                          // in the end
    Edge* edges;
    Edge* face;        // the first edge of the new face. As its corners become known, they are the edges' starts
    const Edge* gate;  // through which that face is entered, or null
    Point* last;       // the latest corner that was spelled out, or that a gate gave
    Point* behind;     // the one before it; at a gate, the corner after the gate's end

    uint32_t number_of(const Edge* edge) const { return uint32_t(edge - edges); }

    // The point at a place, which is new if there is none.
    template <class Coder>
    Point* weld(Coder& coder, const Place& place) {
        Point* const home = table + place.hash() % table_size;
        Point* point = home;
        while (point->number && point->place != place && coder.require(point + 1 != home + most_probes)) point++;
        if (!point->number) {
            point->place = place;
            point->number = ++point_count;
        }
        return point;
    }

    void close_face() {
        Edge *const first = face, *const end = face += first->size;
        for (Edge* edge = first; edge != end; edge++) {
            edge->next = edge + 1 == end ? first : edge + 1;
            if constexpr (built<MeshStage::modelled_meshes>)
                (edge + 1)->corner = edge + 1 == end ? 0 : edge->corner + 1;
            find_twin(edge);
        }
        face_count++;
    }

private:
    static void find_twin(Edge* edge) {
        Point *const from = edge->from, *const to = edge->to();
        Edge** link = &to->open;
        for (uint32_t left = twin_reach; left && *link; left--, link = &(*link)->next_open) {
            Edge* const other = *link;
            if (other->to() != from) continue;
            *link = other->next_open;
            other->is_passed = edge->is_passed = true;
            if constexpr (keeps_twins) {
                other->twin = edge;
                edge->twin = other;
            }
            return;
        }
        edge->next_open = from->open;
        from->open = edge;
        from->after = to->place;
        to->before = from->place;
    }
};

}  // namespace pk::tiny
