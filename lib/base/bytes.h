#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace packer {

using Bytes = std::vector<uint8_t>;
using ByteView = std::span<const uint8_t>;

inline ByteView bytes_of(std::string_view text) { return {reinterpret_cast<const uint8_t*>(text.data()), text.size()}; }
inline std::string_view text_of(ByteView bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

inline void append(Bytes& bytes, ByteView more) { bytes.insert(bytes.end(), more.begin(), more.end()); }

// Seven bits a byte, low bits first.
inline void append_varint(Bytes& bytes, uint32_t value) {
    for (; value >= 128; value >>= 7) bytes.push_back(uint8_t(value | 128));
    bytes.push_back(uint8_t(value));
}

}  // namespace packer
