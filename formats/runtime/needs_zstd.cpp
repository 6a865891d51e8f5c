#include "formats/codec/fast/packed_streams.h"
#include "formats/runtime/block.h"

// A `fast` payload starts with the size of what its zstd frame holds, or with 0 or `packed_payload` if it has none.
extern "C" int pk_needs_zstd(const pk_file* file) {
    if (file->profile != PK_FAST) return 0;
    for (const uint8_t* start = file->blocks; start != file->images;) {
        pk::ByteSpan payload = pk::block_at(*file, start).payload;
        bool cut = false;
        if (pk::read_varint(payload, cut) > pk::fast::packed_payload) return 1;
        start = payload.end;
    }
    return 0;
}
