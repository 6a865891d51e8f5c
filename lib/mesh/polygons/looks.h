// What a surface's faces tell of how it was made, without coding them.
#pragma once

#include "lib/mesh/polygons/half_edges.h"

namespace packer {

// Whether many long edges lie in the planes of the axes, as they do in no scan.
bool looks_boxy(const HalfEdges& mesh);

// Whether some face has more than three corners.
inline bool has_polygons(const HalfEdges& mesh) { return mesh.corner_count() > 3 * mesh.face_count(); }

// Whether nearly every quad of `paired` is two triangles of `unpaired` that follow each other, as an exporter leaves
// them.
bool were_split_in_order(const HalfEdges& unpaired, const HalfEdges& paired);

// Whether a tenth of the corners are in components of the same size as another, which a sample could not show.
bool may_have_copies(const HalfEdges& mesh);

}  // namespace packer
