// A file that is given to --against has no trace, so nothing says which vertex became which.
#pragma once

#include "lib/measure/posed_error.h"

namespace packer {

// Pairs each vertex of the source, once, with the one of its nearest decoded vertices that follows it best. Each
// decoded instance must have faces.
PosedMeasure measure_by_guessing(const Scene& source, const Scene& decoded, std::vector<InstancePair> pairs);

}  // namespace packer
