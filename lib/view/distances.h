// The figures of the error map. The page sends the two surfaces as it draws them, so they hold for any pose, level of
// detail or order of vertices.
#pragma once

#include "lib/base/bytes.h"

namespace packer {

// The request is all doubles: the numbers of samples, of the first surface's triangles and of the second's; each
// sample's three barycentric weights; and each triangle's corners. A segment or point is a triangle without area.
// The answer is floats: for each triangle in turn, how far each of its samples is from the other surface.
// Throws an Error if the request is not of that form.
Bytes measure_distances(ByteView request);

}  // namespace packer
