#pragma once

#include <span>

#include "lib/scene/math.h"

namespace packer {

// For each axis, where a plane across it mirrors clearly more of the points than the plane at `usual` does; else
// `usual`. A grid with a point there rounds both halves alike.
Vec3 find_mirror_planes(std::span<const Vec3> points, double cell, const Vec3& usual);

}  // namespace packer
