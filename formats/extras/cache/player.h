// All that a pk_player holds.
#pragma once

#include "formats/codec/cache/frames.h"
#include "formats/runtime/stream_reader.h"

namespace pk::cache {

// The fields of all modes, as floats: for each block of coordinates, those of each mode in turn.
struct ModeFields {
    static constexpr size_t block = 24;

    float* values;
    uint32_t count;

    // There is at least one coordinate to spare, so that any point can be loaded as a vector of four.
    static size_t padded(uint32_t point_count) { return (3 * size_t(point_count) / block + 1) * block; }

    void keep(uint32_t mode, const Field& field) const;
    void add_to(float* offsets, const float* weights, uint32_t point_count) const;
};

// Decodes frames in turn, from a key frame on.
struct FrameDecoder {
    static constexpr uint32_t no_frame = ~0u;

    Settings settings;
    const Table* tables[table::count];
    ByteSpan* segments;
    Field field;
    MissVectors* miss_vectors;
    Mode* modes;
    ModeFields mode_fields;
    Curve* curves;
    float* mode_weights;

    SymbolReader reader;
    uint32_t next_frame;
    uint32_t held[2];   // the last even frame that was asked for, and the last odd one
    float* offsets[2];  // theirs, three for each point

    const float* offsets_of(uint32_t frame);
};

// A vertex while its normal is made. A cross product then needs no shuffling: a * b.yzx - a.yzx * b is (a x b).zxy.
struct Corner {
    float xyz[4], yzx[4], normal_zxy[4];
};

struct Player : pk_player {
    const pk_scene* scene;
    Timeline* timelines;  // for each take
    uint32_t* point_of_vertex;
    FrameDecoder frames;

    pk_transform* pose;
    float *world, *palette;

    uint32_t* normal_of_vertex;  // the first vertex that shares its normal
    Corner* corners;             // for each vertex
};

// For find_shared_normals.
struct NormalScratch {
    uint32_t* latest_of_point;  // zeroed
    uint32_t* earlier;          // for each vertex
    const float** normals;      // likewise
};

void find_shared_normals(Player& player, const NormalScratch& scratch);

// With `world`, those of a node that mirrors its mesh still point outwards.
void make_normals(const Player& player, const float* positions, const float* world, float* normals);

}  // namespace pk::cache
