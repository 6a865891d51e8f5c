#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Removes the images, and all that the materials and their extensions say of them.
void drop_images(Scene& scene);

}  // namespace packer
