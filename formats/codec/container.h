// The frame around a file's bitstreams. formats/SPEC.md gives it byte by byte.
//
//     'p' 'k' version checksum(2) flags  stage masks  [image bytes]  block...  images  caches
//     block:  size and "more follow"  kept  scratch  payload
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pk {

constexpr uint8_t magic[2] = {'p', 'k'};
constexpr size_t version_offset = 2;
constexpr size_t checksum_offset = 3;
constexpr size_t flags_offset = 5;

// The flags are the profile, then a bit for each family whose stage mask follows.
constexpr uint32_t profile_bits = 2;

// Of all from the flags on. Each step is a bijection, so no change to a single byte goes unseen.
inline uint16_t checksum(const uint8_t* next, const uint8_t* end) {
    uint16_t sum = 0;
    for (; next != end; next++) {
        const uint16_t product = uint16_t(sum * 40503u);
        sum = uint16_t((product << 5 | product >> 11) + *next + 1);
    }
    return sum;
}

// For writers. A file too short to have a checksum stays as it is.
inline void update_checksum(uint8_t* file, size_t size) {
    if (size < flags_offset) return;
    const uint16_t sum = checksum(file + flags_offset, file + size);
    file[checksum_offset] = uint8_t(sum);
    file[checksum_offset + 1] = uint8_t(sum >> 8);
}

// A block states its memory in one byte: a float with three bits of mantissa, in units of 8 bytes.
constexpr uint32_t largest_need_code = sizeof(size_t) == 4 ? 24 * 8 + 7 : 255;
constexpr size_t need_of(uint32_t code) { return size_t(64 + 8 * (code & 7)) << (code >> 3); }

}  // namespace pk
