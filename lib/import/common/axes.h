#pragma once

#include "lib/import/common/source.h"

namespace packer {

// The rotation that turns an up axis to Y.
Mat3 turn_to_y(UpAxis up);

// Expresses the scene in other axes and another unit, adding no root node: a point p moves to scale * axes * p.
// `axes` may swap axes and flip them; a mirror also reverses the winding.
void change_axes(Scene& scene, const Mat3& axes, double scale);

// The same for a format's own conversion, which the source notes so that a geometry cache can follow it.
void change_file_axes(Scene& scene, const Mat3& axes, double scale, Source& source);

}  // namespace packer
