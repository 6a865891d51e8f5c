#pragma once

#include "formats/codec/fast/header.h"
#include "lib/container/recording.h"

namespace packer::fast {

inline void write_header(Recording& out, const SurfaceHeader& header) {
    out.raw(4, header.is_crafted + 2 * header.has_diagonals + 4 * header.prefers_quads + 8 * header.has_mirror_image);
    out.number(symbol::correction[1], header.shift);
    for (const uint32_t count : {header.size.corners, header.size.vertices, header.size.far_links})
        out.number(symbol::count[0], count);
}

}  // namespace packer::fast
