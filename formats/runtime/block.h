// The header of a block: a run of items that are decoded together.
#pragma once

#include "formats/codec/container.h"
#include "formats/runtime/stream_reader.h"

namespace pk {

struct Block {
    ByteSpan payload;
    pk_need need;
    bool more;  // another block follows
};

// Reads the header at `start`. Once pk_open has accepted a file, this cannot fail on its blocks.
inline pk_status read_block(const uint8_t* start, const uint8_t* file_end, Block& block) {
    ByteSpan span = {start, file_end};
    bool cut = false;
    const uint32_t size_and_more = read_varint(span, cut);
    const size_t size = size_and_more >> 1;
    if constexpr (!trusted) {
        if (cut || size + 2 > span.left()) return PK_TRUNCATED;
        const uint32_t larger_need = span.next[0] > span.next[1] ? span.next[0] : span.next[1];
        if (larger_need > largest_need_code) return PK_OUT_OF_MEMORY;
    }
    block = {{span.next + 2, span.next + 2 + size},
             {need_of(span.next[0]), need_of(span.next[1])},
             (!trusted || built<SceneStage::blocks>)&&size_and_more & 1};
    return PK_OK;
}

inline Block block_at(const pk_file& file, const uint8_t* start) {
    Block block = {};
    read_block(start, file.end, block);
    return block;
}

}  // namespace pk
