// The faces of a surface so far, and the edges along which it may grow. Corners share a point wherever they share a
// place, so nothing else is said of how faces meet.
#pragma once

#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"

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
    uint32_t number;      // in the surface, plus 1
};

// From a corner to the next of its face.
struct Edge {
    Point *from, *to;
    Edge* twin;
    Edge* next_open;  // from the same point
    uint32_t face;    // only in a build with the stage `modelled-meshes`
    bool is_passed;   // whether it has been a gate
};

struct Front {
    // These keep the work in proportion. An edge looks no further for its twin, and more probes are damage.
    static constexpr uint32_t twin_reach = 16, most_probes = 64;

    Surface surface;  // its counts are those so far
    Point* table;     // a hash table, with room for the probes after its end
    uint32_t table_size;
    Edge* edges;
    Edge* face;        // the first edge of the new face. As its corners become known, they are the edges' starts
    const Edge* gate;  // through which that face is entered, or null
    Point* last;       // the latest corner that was spelled out, or that a gate gave

    // The point at a place, which is new if there is none.
    template <class Coder>
    Point* weld(Coder& coder, const Place& place) {
        Point* const home = table + place.hash() % table_size;
        Point* point = home;
        while (point->number && point->place != place && coder.require(point + 1 != home + most_probes)) point++;
        if (!point->number) {
            point->place = place;
            for (uint32_t axis = 0; axis < 3; axis++)
                surface.points[surface.vertex_count].axis[axis] = int32_t(place.lanes[axis]);
            point->number = ++surface.vertex_count;
        }
        return point;
    }

    void close_face(uint32_t size) {
        Edge *const first = face, *const end = face += size;
        for (Edge* edge = first; edge != end; edge++) {
            edge->to = (edge + 1 == end ? first : edge + 1)->from;
            if constexpr (built<MeshStage::modelled_meshes>) edge->face = surface.face_count;
            surface.vertices[surface.corner_count++] = edge->from->number - 1;
            find_twin(edge);
        }
        surface.face_starts[++surface.face_count] = surface.corner_count;
    }

private:
    static void find_twin(Edge* edge) {
        Point *const from = edge->from, *const to = edge->to;
        Edge** link = &to->open;
        for (uint32_t left = twin_reach; left && *link; left--, link = &(*link)->next_open) {
            Edge* const other = *link;
            if (other->to != from) continue;
            *link = other->next_open;
            other->twin = edge;
            edge->twin = other;
            return;
        }
        edge->next_open = from->open;
        from->open = edge;
        from->after = to->place;
        to->before = from->place;
    }
};

}  // namespace pk::tiny
