// Recovers the quads that an exporter split into triangles. A quad costs little more than one triangle.
#pragma once

#include <span>

#include "lib/mesh/polygons/half_edges.h"

namespace packer {

enum class Pairing {
    none,
    by_order,  // triangles that follow each other in the source go first
    by_shape,  // those that make the best rectangle go first
};

// `corner_keys` is that of GridPolygons.
HalfEdges pair_triangles(const HalfEdges& mesh, std::span<const uint32_t> corner_keys, Pairing pairing);

}  // namespace packer
