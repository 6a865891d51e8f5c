// An order of triangles in which each new vertex is much like the one before it.
//
// The codec stores a vertex as its difference from the one before, and that is nine tenths of a mesh. meshoptimizer's
// order looks only at the indices; this walk weighs the bits of both.
#pragma once

#include "lib/base/bytes.h"
#include "lib/scene/math.h"

namespace packer::compress {

// Each vertex as it is stored.
struct VertexBytes {
    size_t width = 0;
    Bytes bytes;
};

// The same triangles with the same winding. Their vertices are meant to be numbered in the order of first use.
std::vector<uint32_t> walk_triangles(std::span<const uint32_t> indices, const VertexBytes& stored,
                                     std::span<const Vec3> positions);

}  // namespace packer::compress
