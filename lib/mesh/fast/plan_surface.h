#pragma once

#include "lib/container/item.h"
#include "lib/mesh/fast/script.h"

namespace packer::fast {

// What a SurfacePlan of this codec owns.
struct SurfaceCode {
    Script script;  // its corners are those of the source
    std::vector<Event> events;
};

// Guesses the kind of surface and how to pair its triangles, and tries others as far as the effort allows.
SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding);

}  // namespace packer::fast
