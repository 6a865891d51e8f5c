// All that a pk_player holds.
#pragma once

#include "formats/codec/cache/frames.h"
#include "formats/runtime/stream_reader.h"

namespace pk::cache {

// Decodes frames in turn, from a key frame on.
struct FrameDecoder {
    static constexpr uint32_t no_frame = ~0u;

    Settings settings;
    const Table* tables[table::count];
    ByteSpan* segments;
    Field field;
    Mode* modes;
    ModeFields mode_fields;
    Curve* curves;
    float* mode_weights;

    NumberReader reader;
    uint32_t next_frame;
    uint32_t held[2];   // the last even frame that was asked for, and the last odd one
    float* offsets[2];  // theirs, three for each point

    const float* offsets_of(uint32_t frame);
};

struct Player : pk_player {
    const pk_scene* scene;
    Timeline* timelines;  // for each take
    uint32_t* point_of_vertex;
    FrameDecoder frames;

    pk_transform* pose;
    float *world, *palette;

    uint32_t* normal_of_vertex;  // the first vertex that shares its normal
    float* normal_sums;          // four for each vertex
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
