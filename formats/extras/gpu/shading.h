// Normals and tangents for primitives that have none.
#pragma once

#include "formats/extras/gpu/faces.h"

namespace pk::gpu {

// Three floats for each vertex. `scratch` has room for three numbers for each.
void rebuild_normals(const Vertices& vertices, float* normals, uint32_t* scratch);

// Four floats for each vertex. `uvs` may be null.
void rebuild_tangents(const Vertices& vertices, const float* normals, const pk_attribute* uvs, float* tangents);

}  // namespace pk::gpu
