#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Keeps about `share` of a mesh's triangles, through meshoptimizer; polygons become triangles. Seams stay where they
// are, and so do open borders if `locks_borders`. Returns its estimate of the error, in the mesh's own space.
double simplify_mesh(Mesh& mesh, double share, bool locks_borders);

}  // namespace packer
