// A mesh's polygons as one primitive, so that the borders between its primitives are simplified from both sides at
// once.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Triangles with every attribute that any of the primitives has, and a last one that says which each vertex is from.
Primitive join_polygons(const Mesh& mesh);

// `mesh` with the faces of `joined` instead of its polygons. A primitive that has none there stays as it is.
Mesh split_polygons(const Mesh& mesh, const Primitive& joined);

}  // namespace packer
