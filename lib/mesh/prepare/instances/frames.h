// A piece that was modelled along the axes and then turned is cheaper when it is turned back: its coordinates repeat,
// and its mirror planes lie on the grid.
#pragma once

#include <optional>

#include "lib/mesh/prepare/instances/pieces.h"

namespace packer {

// How many different coordinates a piece has along the three axes of `frame` together.
size_t distinct_coordinates(const Piece& piece, const Mat3& frame);

// The frame of the two directions at right angles that most of its faces and edges follow, if it has such.
std::optional<Mat3> natural_frame(const Piece& piece);

// The middle of its box in `frame`, in that frame's coordinates.
Vec3 middle_in_frame(const Piece& piece, const Mat3& frame);

}  // namespace packer
