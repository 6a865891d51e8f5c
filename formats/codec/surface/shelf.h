// The small surfaces of a block stay in memory, so that later ones can copy patches from them.
#pragma once

#include "formats/codec/surface/chains.h"
#include "formats/codec/surface/notes.h"
#include "formats/codec/table_size.h"

namespace pk::surface {

// What a match needs of the surface that it copies from.
struct Source {
    Front front;
    const CornerNotes* corners;
};

constexpr bool shelf_built = built<MeshStage::patches> && built<MeshStage::repeats>;

// Starts as zeroed memory.
struct Shelf {
    static constexpr uint32_t capacity = 256;
    static constexpr uint32_t corner_bits = 15;         // a surface has fewer than this power of two
    static constexpr uint32_t corner_budget = 1 << 18;  // and all have this many: about 16 MB

    uint32_t count, corner_count;
    Chains edges;  // by shape
    TableSize size;
    const Source* sources[capacity];

    bool takes(const Header& header) const {
        return header.uses<MeshStage::patches>() && header.corner_count < (1u << corner_bits) - 1 && count < capacity &&
               corner_count < corner_budget;
    }
};

}  // namespace pk::surface
