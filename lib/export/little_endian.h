#pragma once

#include <bit>

#include "lib/base/bytes.h"

namespace packer {

template <class Number>
void append_little_endian(Bytes& bytes, Number value) {
    static_assert(std::endian::native == std::endian::little);
    append(bytes, {reinterpret_cast<const uint8_t*>(&value), sizeof value});
}

}  // namespace packer
