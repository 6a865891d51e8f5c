// `compare --remesh`: methods that are held to an error of the surface, not of the vertices.
#pragma once

#include "lib/measure/mesh_error.h"
#include "lib/report/compare/mesh_baselines.h"

namespace packer {

// meshoptimizer's simplifier and then Draco, with the number of triangles and the grid that make the fewest bytes. The
// mesh has triangles and no attributes, and its surface stays within the error that rounding to the cell would have.
CodedMesh simplified_draco_mesh(const Primitive& mesh, const BaselinePrecision& precision);

// The worst is proved over whole triangles, both ways. The rest is from the source's vertices to the other surface.
VertexError measure_as_surfaces(const Primitive& source, const Scene& decoded, double error_asked);

}  // namespace packer
