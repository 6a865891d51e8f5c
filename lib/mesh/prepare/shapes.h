// The distinct geometry of a scene, and which of it must share a grid so that no cracks open.
#pragma once

#include <vector>

#include "lib/mesh/prepare/selection.h"

namespace packer {

// Primitives of the source that become one in the file.
using PrimitiveGroup = std::vector<uint32_t>;

// The geometry of one or more equal meshes.
struct Shape {
    int mesh = 0;                        // the first of them
    std::vector<PrimitiveGroup> groups;  // for each primitive in the file
    std::vector<Instance> instances;     // of them all; a mesh that no node shows has one that stands in
    int full_mesh = 0;                   // the one that `mesh` is a level of detail of, or itself
    size_t level_triangles = 0;          // of its next level, if it has one

    bool is_level() const { return full_mesh != mesh; }
};

struct Shapes {
    std::vector<Shape> list;
    std::vector<int> of_mesh;  // -1 for a mesh without faces

    // Shapes that have a vertex in common under one transform, directly or through others. A mesh and its
    // own levels do not touch.
    std::vector<std::vector<uint32_t>> families;
};

Shapes find_shapes(const Selection& selection);

// Whether both have polygons, both lines or both points, and the same attributes.
bool same_layout(const Primitive& a, const Primitive& b);

}  // namespace packer
