// A polygon is drawn as a fan about its first corner, and may come back from a .pk file starting at another. Cut along
// different diagonals, a bent quad would show a distance that no vertex has moved.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

bool has_larger_polygons(const Scene& scene);

// Turns each polygon of `source` to start where its twin in `result` does. One that has no twin stays as it is.
void start_polygons_alike(Scene& source, const Scene& result);

}  // namespace packer
