// glTF is stricter than the scene model. These mend a scene so that writing it down is all that is left to do.
#pragma once

#include "lib/export/export.h"

namespace packer {

// Nodes may be added at the end of the list, so they are no longer depth first; a parent still precedes its children.
Scene conform_to_gltf(Scene scene, Exported& exported);

// Polygons become triangles, values come into their ranges, and gaps in the numbering of sets and targets are filled.
void conform_primitive(Primitive& primitive, size_t target_count, Exported& exported);

// Key times become distinct floats from zero on, and one channel spans the clip.
void conform_clip(Clip& clip, const Scene& scene, Exported& exported);

// An attribute with the same row for each vertex.
Attribute constant_attribute(Semantic semantic, const std::vector<double>& row, size_t vertex_count);

}  // namespace packer
