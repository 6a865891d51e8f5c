// Normals and tangents, for the octahedral filter.
#pragma once

#include "lib/compress/column.h"

namespace packer::compress {

struct Directions {
    Column column;
    Rows decoded;
};

// None turns by more than `degrees`, and equal ones stay equal. They stay floats if 16 bits are too few for that.
Directions quantise_directions(const Rows& rows, double degrees);

// A morph target's offsets, such that with `decoded` they give the directions that they did with `rows`.
Column quantise_direction_offsets(const Rows& offsets, const Rows& rows, const Rows& decoded, double degrees);

}  // namespace packer::compress
