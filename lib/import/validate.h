#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Throws an Error unless the scene is within the limits, its numbers are finite, and the indices that its data holds
// are in range. Readers themselves answer for array lengths and for references between objects.
void validate(const Scene& scene);

}  // namespace packer
