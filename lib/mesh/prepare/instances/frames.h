// A piece that was modelled along the axes and then turned is cheaper when it is turned back: its coordinates repeat,
// and its mirror planes lie on the grid.
#pragma once

#include <optional>

#include "lib/mesh/prepare/instances/pieces.h"

namespace packer {

// How well a frame suits a piece. Counts are of different values, along the three axes together.
struct FrameFit {
    Mat3 axes{1};
    Vec3 centre{0};  // in the frame's coordinates, on its mirror planes if it has any
    size_t coordinates = 0;
    size_t sizes = 0, centred_sizes = 0;  // coordinates without their signs: from the origin, and from the centre
};

FrameFit fit_frame(const Piece& piece, const Mat3& axes);

// The best of the frames that its faces, edges and mirror planes suggest.
std::optional<FrameFit> natural_frame(const Piece& piece);

}  // namespace packer
