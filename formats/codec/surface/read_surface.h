// The way into the surface codec.
#pragma once

#include "formats/codec/surface/plain_model.h"

namespace pk {

template <class Coder, class Guide>
Surface code_surface(Coder& coder, Guide& guide) {
    return traverse<PlainModel>(coder, guide);
}

// Reads what write_surface wrote, into scratch memory. Unless the coder has failed, each face has three or more
// corners, each index is in range, and twins are mutual.
template <class Coder>
Surface read_surface(Coder& coder) {
    BlankGuide guide;
    return code_surface(coder, guide);
}

}  // namespace pk
