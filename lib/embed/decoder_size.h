// What code and data weigh in a compressed executable.
#pragma once

#include <cstddef>

#include "lib/container/item.h"

namespace packer {

struct TotalSize {
    size_t data = 0;
    size_t decoder = 0;  // with the stages that the file uses, and no checks

    size_t sum() const { return data + decoder; }
};

// The parts of a file that a specialised decoder has as constants, and so does not read.
struct Replaced {
    bool scene = false;
    bool clips = false;  // only with the scene
};

// About how many bytes the decoder of `packer embed --trusted` adds. For `fast`, zstd's own decoder comes on top.
size_t estimate_decoder_bytes(Profile profile, const pk::Stages& stages, const Replaced& replaced = {});

// As LZMA2 leaves them, without the header of xz, which an executable has anyway.
size_t size_after_xz(ByteView bytes);

}  // namespace packer
