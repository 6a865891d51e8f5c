#pragma once

#include <string>
#include <vector>

#include "lib/scene/scene.h"

namespace packer {

// Removes the joints that move no vertex, mesh, camera or light, with the empty nodes below them and their channels.
// Returns the names of all that it removed.
std::vector<std::string> prune_joints(Scene& scene);

}  // namespace packer
