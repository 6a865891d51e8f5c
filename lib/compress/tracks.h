// One channel in fewer keys and fewer bits.
#pragma once

#include "lib/compress/column.h"
#include "lib/scene/scene.h"

namespace packer::compress {

struct QuantisedTrack {
    Channel decoded;  // as a viewer will have it
    Column values;
};

// At each of its keys, the channel stays within `tolerance`: a distance, a scale, a weight or an angle in radians.
// Its first and last times stay. With a tolerance of 0 it stays as it is.
QuantisedTrack quantise_track(const Channel& channel, double tolerance);

}  // namespace packer::compress
