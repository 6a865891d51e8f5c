// A run of bytes that something else owns.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace pk::glb {

struct Text {
    const char *begin = nullptr, *end = nullptr;

    size_t size() const { return size_t(end - begin); }
    bool is_empty() const { return begin == end; }

    bool operator==(const Text& other) const {
        if (size() != other.size()) return false;
        for (size_t i = 0; i < size(); i++) {
            if (begin[i] != other.begin[i]) return false;
        }
        return true;
    }
};

// Up to the zero, or to the first `stop`.
inline Text text_of(const char* string, char stop = 0) {
    Text text = {string, string};
    while (*text.end && *text.end != stop) text.end++;
    return text;
}

// The bytes of the UTF-8 character that `at` points to; 0 if it is malformed. The text ends in a zero.
inline uint32_t character_size(const char* at) {
    const uint32_t first = uint8_t(*at);
    if (first < 0x80) return 1;
    const uint32_t size = first < 0xc2 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf5 ? 4 : 0;
    uint32_t code = first & 0x7f >> size;
    for (uint32_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3f);
    }
    const bool is_overlong = code < (size == 3 ? 0x800u : size == 4 ? 0x10000u : 0);
    const bool is_surrogate = code >> 11 == 0xd800 >> 11;
    return is_overlong || is_surrogate || code > 0x10ffff ? 0 : size;
}

}  // namespace pk::glb
