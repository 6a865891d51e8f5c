// The mesh codec of the `raw` profile, which is made for the size of its decoder.
#pragma once

#include "lib/mesh/outline/batch_plan.h"

namespace packer {

extern const BatchCodec tiny_codec;

namespace tiny {

SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding);

// The writer's stages include the plan's.
void write_surface(StreamWriter& writer, const SurfacePlan& plan);

}  // namespace tiny
}  // namespace packer
