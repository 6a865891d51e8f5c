// The ATTRIBUTES mode of EXT_meshopt_compression, written for the gzip that follows it.
//
// meshoptimizer packs each group of 16 differences into the fewest bits. That hides their frequencies from Huffman
// codes, and repeats from LZ77. The format lets a group take more bits than it needs, so this tries that too.
#pragma once

#include "lib/base/bytes.h"

namespace packer::compress {

// `stride` is a multiple of 4, up to 256.
Bytes encode_vertices(ByteView elements, size_t stride);

// What gzip leaves of the bytes. Of many, it is judged from samples.
size_t deflated_size(ByteView bytes);

}  // namespace packer::compress
