// What the `min` profile has learned about attributes from the meshes of a block so far.
#pragma once

#include "formats/codec/attributes/layer.h"
#include "formats/codec/mixer.h"

namespace pk {

struct AttributeHistory {
    Mixer mixer;
};

namespace attributes {

template <class Coder>
void prepare_history(Coder& coder, const Corners& /*corners*/) {
    if (coder.attribute_history) return;
    coder.attribute_history = coder.template history<AttributeHistory>(1);
    if (!coder.failed()) coder.attribute_history->mixer.initialise(coder, 20, 256);
}

}  // namespace attributes
}  // namespace pk
