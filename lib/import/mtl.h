#pragma once

#include "lib/import/source.h"

namespace packer {

// What OBJ takes for a material that says nothing: glTF's default would be metal.
Material plain_material(const std::string& name);

// Fills in those of the scene's materials that the text of an MTL file defines, and returns their places.
std::vector<size_t> read_mtl(std::string_view text, const Path& file, Scene& scene, Source& source);

}  // namespace packer
