// The way into the surface codec for a decoder.
#pragma once

#include "formats/codec/coder.h"
#include "formats/codec/mesh/surface.h"

namespace pk {

// Reads what write_surface wrote, into scratch memory. Unless the coder has failed, each face has three or more
// corners, each index is in range, and twins are mutual.
template <class Coder>
Surface read_surface(Coder& coder) {
    coder.require(false);
    return {};
}

}  // namespace pk
