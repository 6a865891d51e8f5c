// The way into the surface codec.
#pragma once

#include "formats/codec/surface/history.h"
#include "formats/codec/surface/min_model.h"

namespace pk {
namespace surface {

// `History` is the model of the `min` profile.
template <class History = SurfaceHistory, class Coder, class Guide>
Surface code_surface(Coder& coder, Guide& guide) {
    return Traversal<MinModel<Coder, Guide, History>, Coder, Guide>::code(coder, guide);
}

}  // namespace surface

// Reads what write_surface wrote, into scratch memory. Unless the coder has failed, each face has three or more
// corners, each index is in range, and twins are mutual. The model may keep the arrays, so they must not be changed.
template <class History = SurfaceHistory, class Coder>
Surface read_surface(Coder& coder) {
    surface::BlankGuide guide;
    return surface::code_surface<History>(coder, guide);
}

}  // namespace pk
