// How large a scene is. Only the vertices that faces use count.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Gives each node that is scaled to nothing a scale of 1, as a clip or the game will show it.
std::vector<Node> unhidden(std::vector<Node> nodes);

// In the mesh's own space.
Box mesh_bounds(const Mesh& mesh);

// In world space at rest, with skinned meshes posed.
Box geometry_bounds(const Scene& scene);

// The same with skinned meshes as they are stored, which is how they show without their skins.
Box unskinned_bounds(const Scene& scene);

// What a length in percent refers to: the longest side of the geometry, or without any, of the nodes' origins.
// Geometry that is all scaled to nothing counts as it shows unhidden.
double longest_side(const Scene& scene);

}  // namespace packer
