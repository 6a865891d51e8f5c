// The encoder of a surface's connectivity and positions. pk::read_surface reads what it writes.
#pragma once

#include "lib/container/item.h"
#include "lib/mesh/polygons/grid_polygons.h"

namespace packer {

struct SurfaceSettings;

// Searches for the best settings, or takes those given.
SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding);
SurfacePlan plan_surface(const GridPolygons& faces, const SurfaceSettings& settings);

// The writer's stages include the plan's.
void write_surface(RangeWriter& writer, const SurfacePlan& plan);

}  // namespace packer
