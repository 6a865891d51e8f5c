// A loaded scene as constants, which a specialised decoder has in place of the code that would read it.
#pragma once

#include "lib/decode/loaded_file.h"
#include "lib/embed/constants.h"
#include "lib/embed/decoder_size.h"

namespace packer {

// False where the runtime finds more than a pk_scene points to, or meshes share the scene's streams.
bool scene_can_be_constant(const LoadedFile& file);

// Defines `directory`, the scene and its items with what is `folded` of them. Unless the binds are, it also defines
// `bind_shapes`, which has 16 floats for each skin. The images are in the array `payload`, from `first_image` on.
ConstantPool scene_as_constants(const LoadedFile& file, const Folded& folded, const std::vector<float>& bind_shapes,
                                size_t first_image);

}  // namespace packer
