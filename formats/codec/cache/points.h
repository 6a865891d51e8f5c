// A cache moves points. Vertices that only a seam or a material tells apart are one point, so they cannot part.
#pragma once

#include "formats/codec/builtins.h"
#include "formats/codec/cache/symbols.h"
#include "formats/codec/mixer.h"
#include "packer_cache.h"

namespace pk::cache {

// Where a vertex is at rest: its position, and its heaviest joint.
struct Place {
    uint32_t words[4];

    bool operator==(const Place& other) const {
        return words[0] == other.words[0] && words[1] == other.words[1] && words[2] == other.words[2] &&
               words[3] == other.words[3];
    }
    uint32_t hashed() const { return hash(hash(hash(hash(0, words[0]), words[1]), words[2]), words[3]); }
};

inline Place place_of(const pk_primitive& primitive, const pk_attribute* joints, size_t vertex) {
    const float* position = static_cast<const float*>(primitive.attributes[0].values) + 3 * vertex;
    Place place = {};
    for (uint32_t axis = 0; axis < 3; axis++) place.words[axis] = PK_BIT_CAST(uint32_t, position[axis] + 0.0f);
    if (joints && joints->width) place.words[3] = static_cast<const uint32_t*>(joints->values)[vertex * joints->width];
    return place;
}

// Finds the latest vertex at a place.
class PlaceTable {
public:
    struct Entry {
        Place place;
        uint32_t vertices;  // up to and with the latest one; 0 in an empty entry
    };

    static size_t size_for(uint32_t vertex_count) { return size_t(4) << octave(vertex_count); }

    // `entries` has size_for(vertex_count) zeroed ones.
    PlaceTable(Entry* entries, uint32_t vertex_count) : entries_(entries), mask_(size_for(vertex_count) - 1) {}

    // Makes `vertex` the latest, and returns how far back the one before it is, or 0.
    uint32_t add(const Place& place, uint32_t vertex) {
        constexpr uint32_t most_probes = 64;  // so that no file can make this slow
        size_t slot = place.hashed() & mask_;
        for (uint32_t probe = 1; probe < most_probes && entries_[slot].vertices && !(entries_[slot].place == place);)
            slot = (slot + probe++) & mask_;
        const Entry found = entries_[slot];
        entries_[slot] = {place, vertex + 1};
        return found.vertices && found.place == place ? vertex + 1 - found.vertices : 0;
    }

private:
    Entry* entries_;
    size_t mask_;
};

// Numbers the points in the order of their first vertices, and returns how many there are. A vertex is usually of the
// same point as the latest one at its place. `twin_distance(vertex, usual)` says how far back one of its point is, or
// 0.
template <class TwinDistance>
uint32_t number_points(const pk_player& cache, PlaceTable places, uint32_t* point_of_vertex,
                       TwinDistance twin_distance) {
    uint32_t count = 0;
    for (const pk_cache_part* part = cache.parts; part != cache.parts + cache.part_count; part++) {
        const pk_attribute* joints = pk_find_attribute(part->primitive, PK_JOINTS, 0, -1);
        for (uint32_t own = 0; own < part->primitive->vertex_count; own++) {
            const uint32_t vertex = part->first_vertex + own;
            const uint32_t usual = places.add(place_of(*part->primitive, joints, own), vertex);
            const uint32_t distance = usual ? twin_distance(vertex, usual) : 0;
            point_of_vertex[vertex] = distance && distance <= vertex ? point_of_vertex[vertex - distance] : count++;
        }
    }
    return count;
}

// 0 for the usual twin, 1 for none, and else one more than its distance.
template <class Coder>
uint32_t code_twin_distance(Coder& coder, uint32_t distance, uint32_t usual) {
    const uint32_t number = code_number(coder, table::points, {distance == usual ? 0 : distance + 1, 0}).magnitude;
    return number ? number - 1 : usual;
}

}  // namespace pk::cache
