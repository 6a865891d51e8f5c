#pragma once

#include "lib/mesh/fast/script.h"

namespace packer::fast {

// What a SurfacePlan of this codec owns.
struct SurfaceCode {
    Script script;  // its corners are those of the source
    std::vector<Event> events;
};

// Tries both kinds of surface, the ways to pair triangles and a mirror image, as far as the effort allows.
SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding);

}  // namespace packer::fast
