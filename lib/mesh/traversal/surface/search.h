// Chooses a surface's settings by trying them with the real model.
#pragma once

#include "lib/mesh/traversal/surface/route.h"

namespace packer {

// Its time is bounded by the effort: on a large surface, it tries a sample.
SurfaceSettings search_settings(const GridPolygons& polygons, const Encoding& encoding);

}  // namespace packer
