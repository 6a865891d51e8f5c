#pragma once

#include <cstddef>

#include "lib/container/item.h"

namespace packer {

// About how many bytes the decoder of `packer embed --trusted` adds to a compressed executable. For `fast`, zstd's own
// decoder comes on top.
size_t estimate_decoder_bytes(Profile profile, const pk::Stages& stages);

}  // namespace packer
