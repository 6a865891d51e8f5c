#pragma once

#include "lib/base/error.h"
#include "lib/decode/loaded_file.h"

namespace packer {

// Gives each of the file's `images` that a recipe draws a PNG file. Throws an Error if that would take too long.
void draw_recipe_images(const LoadedFile& file, std::vector<Image>& images);

// For work past PK_MAX_RECIPE_STEPS.
Error too_much_unpacking();

}  // namespace packer
