// What every bitstream function may ask of its coder.
//
// A bitstream is written once, as a template such as `x = coder.number(stream, x)`. A writer stores x and returns it; a
// reader ignores it and returns what it read. There are two kinds of each:
//
//                      reads                writes (lib/coding)
//     min              RangeReader          RangeWriter, which also counts bits
//     raw and fast     StreamReader         StreamWriter
//
// All have:
//     reads, modelled                     constants, for `if constexpr`
//     number(stream, value, field, hint)  any uint32_t. `min` learns what to expect from the stream, the field and the
//                                         hint; the others append a varint to the stream
//     byte(stream, value, field)          the same for one byte
//     keep<T>(n)                          zeroed memory for the result
//     history<T>(n)                       zeroed memory that lasts until the end of the block
//     scratch<T>(n), mark(), release(m)   zeroed memory on a stack
//     uncleared<T>(n)                     the same, but it holds anything
//     require(condition), failed()        input checks. After a failure, memory is null and numbers are arbitrary: test
//                                         failed() before using either. Both vanish from a trusted build
//     account(topic, index)               tells `packer inspect` what the bits from here on are for
//     uses<stage>(), and BlockState
// The modelled ones add bit(value, probability), which a Mixer drives. The others add bytes(stream, data, count).
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "formats/codec/stages.h"
#include "formats/codec/table_size.h"
#include "packer.h"

namespace pk {

// Like data goes together. Each family numbers its streams from its own first one; an unused stream costs nothing.
using Stream = uint32_t;
constexpr Stream first_scene_stream = 0;
constexpr Stream first_mesh_stream = 8;
constexpr Stream first_attribute_stream = 32;
constexpr Stream first_clip_stream = 72;
constexpr Stream first_recipe_stream = 88;
constexpr Stream stream_count = 96;

// The chance of a 1, in 65536ths: from 1 to 65535.
using Probability16 = uint32_t;

// What bits are spent on. A `part` or a `joint` holds the topics that follow it, until the next one or the next item.
enum class Topic {
    directory,
    names,
    nodes,
    skins,
    materials,
    images,
    extras,
    item,
    part,
    joint,
    header,
    faces,
    positions,
    normals,
    tangents,
    uvs,
    colors,
    skin_weights,
    morphs,
    custom,
    rotation,
    translation,
    scale,
    morph_weights,
    visibility,
    commands,
};

struct MeshHistory;
struct SurfaceHistory;
struct AttributeHistory;
struct ClipHistory;
namespace first_model {
struct SurfaceHistory;
struct AttributeHistory;
}  // namespace first_model
namespace tiny {
struct Learning;
}

// What the items of one block share.
struct BlockState {
    Stages stages;                                  // of the whole file
    const pk_scene* scene = nullptr;                // all but the items' contents
    MeshHistory* mesh_history = nullptr;            // made by the block's first mesh
    SurfaceHistory* surface_history = nullptr;      // made by the block's first surface
    AttributeHistory* attribute_history = nullptr;  // made by its first attribute
    ClipHistory* clip_history = nullptr;            // made by the block's first clip
    TableSize clip_table = {};                      // of the clips' mixer
    first_model::SurfaceHistory* first_surface_history = nullptr;
    first_model::AttributeHistory* first_attribute_history = nullptr;
    tiny::Learning* tiny_learning = nullptr;  // made by the block's first modelled surface

    // Whether the file uses a stage. What this guards vanishes from a build without the stage.
    template <auto stage>
    bool uses() const {
        if constexpr (specialised || !built<stage>) return built<stage>;
        return stages.has(stage);
    }

    // Whether the general model of `min` is sized to the work.
    bool is_lean() const { return uses<MeshStage::lean_meshes>() || uses<ClipStage::lean_clips>(); }
};

// 0, -1, 1, -2, ... as 0, 1, 2, 3, ...
// Damaged input may overflow any sum, and that must not be undefined.
constexpr int32_t wrapping_sum(int32_t a, int32_t b) { return int32_t(uint32_t(a) + uint32_t(b)); }
constexpr int32_t wrapping_difference(int32_t a, int32_t b) { return int32_t(uint32_t(a) - uint32_t(b)); }
constexpr int32_t wrapping_product(int32_t a, int32_t b) { return int32_t(uint32_t(a) * uint32_t(b)); }

constexpr uint32_t zigzag(int32_t value) { return uint32_t(value) << 1 ^ uint32_t(value >> 31); }
constexpr int32_t unzigzag(uint32_t value) { return int32_t(value >> 1 ^ (0 - (value & 1))); }

template <class Coder>
int32_t code_signed(Coder& coder, Stream stream, int32_t value, uint32_t field = 0, uint32_t hint = 0) {
    return unzigzag(coder.number(stream, zigzag(value), field, hint));
}

template <class Coder>
bool code_flag(Coder& coder, Stream stream, bool value, uint32_t field = 0, uint32_t hint = 0) {
    return coder.number(stream, value, field, hint) != 0;
}

}  // namespace pk
