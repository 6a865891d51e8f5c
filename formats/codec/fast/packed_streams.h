// The byte streams of a block without zstd: lists, placements, details, and the scene. A byte is one symbol and some
// raw bits. Or a run repeats what followed the same three bytes last time: Bloom, "LZP, a new data compression
// algorithm".
#pragma once

#include "formats/codec/fast/symbols.h"

namespace pk::fast {

// What a `fast` payload starts with, in place of the size of a zstd frame's contents, if its streams are packed.
constexpr uint32_t packed_payload = 1;

constexpr uint32_t repeat_symbol = symbol_count - 1;
constexpr uint8_t byte_bases[repeat_symbol] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128};
constexpr uint8_t byte_bits[repeat_symbol] = {0, 0, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 7};

// Starts as zeros.
class Repeats {
public:
    // Where a run would come from, for a symbol at `place`.
    uint32_t source_for(const uint8_t* bytes, uint32_t place) {
        if (place < 3) return 0;
        const uint32_t key = bytes[place - 1] | bytes[place - 2] << 8 | bytes[place - 3] << 16;
        uint32_t& last = places_[key * 0x9e3779b1u >> 20];
        const uint32_t source = last;
        last = place;
        return source;
    }

private:
    uint32_t places_[1 << 12];
};

// Fills `streams`, which are zeros, with packed bytes and stored ones in turn. False on damage.
PK_FLATTENED inline bool unpack_streams(SymbolReader symbols, Repeats& repeats, const uint8_t* stored,
                                        size_t stored_size, uint8_t* streams, uint32_t size) {
    for (uint32_t place = 0, last = 0; place < size;) {
        const uint32_t packed_count = symbols.number(symbol::stream_length[0]),
                       stored_count = symbols.number(symbol::stream_length[0]);
        const uint32_t end = place + packed_count;
        if (!trusted && (packed_count > size - place || stored_count > size - end || stored_count > stored_size ||
                         !(packed_count | stored_count)))
            return false;
        while (place < end) {
            uint32_t source = repeats.source_for(streams, place);
            last = symbols.symbol(symbol::stream_byte[last]);
            if (last != repeat_symbol) {
                streams[place++] = uint8_t(byte_bases[last] + symbols.raw(byte_bits[last]));
                continue;
            }
            const uint32_t more = symbols.number(symbol::stream_length[1]);
            if (!trusted && more >= end - place) return false;
            for (const uint32_t last_place = place + more; place <= last_place;) streams[place++] = streams[source++];
        }
        for (size_t i = 0; i < stored_count; i++) (streams + place)[i] = stored[i];
        place += stored_count, stored += stored_count, stored_size -= stored_count;
    }
    return symbols.is_spent() && stored_size == 0;
}

}  // namespace pk::fast
