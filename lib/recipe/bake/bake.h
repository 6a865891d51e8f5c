// What recipes compute while a program runs, as plain data for `unpack`.
#pragma once

#include "lib/scene/scene.h"
#include "packer.h"

namespace packer {

// Adds to `scene`, through the runtime's own functions: textures as PNG images, camera paths as animated camera nodes,
// and cloth and vertex animation as morph targets with a channel that plays them. `scene` must hold the rest of
// `loaded`, with one mesh for each item that has one, in the order of the items. Returns warnings.
// Throws an Error, before it starts, if all of that together would take more than PK_MAX_RECIPE_STEPS.
std::vector<std::string> bake_recipes(const pk_scene& loaded, Scene& scene);

}  // namespace packer
