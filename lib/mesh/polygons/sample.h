// A small piece of a large surface, on which to try the encoder's choices.
#pragma once

#include "lib/mesh/polygons/grid_polygons.h"

namespace packer {

// About `face_count` faces, in a few round patches together with their mirror images in the planes of the axes.
GridPolygons sample_faces(const GridPolygons& polygons, size_t face_count);

}  // namespace packer
