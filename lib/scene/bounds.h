// How large a scene is. Only the vertices that faces use count.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// In the mesh's own space.
Box mesh_bounds(const Mesh& mesh);

// In world space at rest, with skinned meshes posed.
Box geometry_bounds(const Scene& scene);

// The same with skinned meshes as they are stored, which is how they show without their skins.
Box unskinned_bounds(const Scene& scene);

// What a length in percent refers to: the longest side of the geometry, or without any, of the nodes' origins.
// Geometry that is scaled to nothing counts at its own size.
double longest_side(const Scene& scene);

}  // namespace packer
