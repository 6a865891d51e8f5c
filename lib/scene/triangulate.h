#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Three indices for each triangle, face after face: n - 2 triangles for a polygon of n corners, with its winding.
// A convex polygon becomes a fan around its first corner. Points and segments give none.
std::vector<uint32_t> triangulate(const Primitive& primitive);

}  // namespace packer
