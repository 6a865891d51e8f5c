// Commands may enlarge a seed, and its error with it. So the mesh is made again from seeds that were never rounded.
#pragma once

#include "lib/recipe/link.h"

namespace packer::recipe {

// Raises `errors` to those of one program, which has made `made`.
void measure_seeds(const Linked& linked, const Mesh& made, const Scene& scene, double step_limit, SeedErrors& errors);

}  // namespace packer::recipe
