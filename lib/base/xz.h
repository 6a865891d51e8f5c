#pragma once

#include "lib/base/bytes.h"

namespace packer {

constexpr uint32_t most_context_bits = 4;

// Of LZMA2 without the header of xz. `context_bits` is how much of each byte predicts the next.
size_t lzma_size(ByteView bytes, uint32_t context_bits);

}  // namespace packer
