// Chooses how normals and tangents follow from the faces, and the rows that bring them within their error.
#pragma once

#include "lib/mesh/tiny/rows.h"
#include "lib/scene/scene.h"

namespace packer::tiny {

// Of rows, for an error of so many radians.
uint32_t direction_divisor(double radians);

// The weighting whose directions leave least to add. `wanted` has a unit vector or zeros for each vertex.
uint32_t choose_weighting(pk::tiny::FaceDirections faces, std::span<const Vec3> wanted, double radians);

// The rows that, added to `base`, come within an angle of a unit vector.
RowTarget direction_target(const Vec3& base, const Vec3& wanted, uint32_t divisor, double radians);

}  // namespace packer::tiny
