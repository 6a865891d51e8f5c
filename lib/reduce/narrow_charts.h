// A chart is a region between seams and creases. The simplifier keeps every one, and with it every point where three
// meet, so a model of bevelled boxes would keep nearly all its faces. From afar a narrow chart cannot be seen.
#pragma once

#include "lib/remesh/sheet.h"

namespace packer {

// The primitive, with each chart that is narrower than `width` shaded as the nearest part of a wider neighbour: it gets
// that one's normals, tangents, UVs and colours. Faces and positions stay. Nothing if there is no such chart.
// `sheet` has the primitive's triangles in their order.
std::optional<Primitive> absorb_narrow_charts(const Primitive& primitive, const Sheet& sheet, double width);

}  // namespace packer
