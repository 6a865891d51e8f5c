// Fewer digits in the JSON.
#pragma once

#include "lib/compress/glb.h"

namespace packer::compress {

// The number with the fewest decimal digits that is within `tolerance`.
double shortest_within(double value, double tolerance);

// Drops the digits of nodes' transforms that a float would not hold. A translation moves by `tolerance` at most, so
// one that is far from the origin keeps them.
void shorten_transforms(Json& json, double tolerance);

// Writes 1.0 as 1, except in extras.
void shorten_whole_numbers(Json& json);

}  // namespace packer::compress
