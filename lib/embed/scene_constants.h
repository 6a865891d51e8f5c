// A loaded scene as constants, which a specialised decoder has in place of the code that would read it.
#pragma once

#include "lib/decode/loaded_file.h"
#include "lib/embed/constants.h"

namespace packer {

// False where the runtime finds more than a pk_scene points to, or meshes share the scene's streams.
bool scene_can_be_constant(const LoadedFile& file);

// Defines `directory`, the scene and its items, and `bind_shapes`. The items have no meshes or recipes, and clips only
// `with_clips`. The skins have 16 floats each in `bind_shapes`, or if that is empty, their inverse bind matrices. The
// images are in the array `payload`, from `first_image` on.
ConstantPool scene_as_constants(const LoadedFile& file, bool with_clips, const std::vector<float>& bind_shapes,
                                size_t first_image);

}  // namespace packer
