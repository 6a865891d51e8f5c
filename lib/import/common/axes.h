#pragma once

#include "lib/import/common/imported.h"

namespace packer {

// The rotation that turns an up axis to Y.
Mat3 turn_to_y(UpAxis up);

// Expresses the scene in other axes and another unit, adding no root node: a point p moves to scale * axes * p.
// `axes` may swap axes and flip them; a mirror also reverses the winding.
void change_axes(Scene& scene, const Mat3& axes, double scale);

}  // namespace packer
