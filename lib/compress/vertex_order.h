// Orders of a primitive's triangles and vertices to choose from.
#pragma once

#include "lib/compress/glb.h"
#include "lib/compress/triangle_walk.h"
#include "lib/scene/scene.h"

namespace packer::compress {

struct VertexOrder {
    static constexpr uint32_t unused = UINT32_MAX;

    std::vector<uint32_t> indices;
    std::vector<uint32_t> sources;  // for each new vertex, an old one
    std::vector<uint32_t> places;   // for each old vertex, the new one

    Rows apply(const Rows& rows) const;
};

VertexOrder given_order(const Primitive& primitive);

// In each, vertices that are equal in all of `attributes` are one, and come in the order of their first use.
std::vector<VertexOrder> triangle_orders(const Primitive& primitive, std::span<const Rows> attributes,
                                         const VertexBytes& stored);

}  // namespace packer::compress
