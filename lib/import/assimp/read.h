// FBX, Collada and the long tail of formats, through Assimp.
#pragma once

#include "lib/import/common/source.h"

namespace packer {

constexpr const char* unknown_format_cause =
    "its format is unknown; packer reads glTF, GLB, OBJ, PLY, STL, BVH, FBX, Collada and Assimp's other formats";

// The extension is in lower case, with its dot.
bool assimp_knows(const std::string& extension);

// Assimp runs in a child process, and opens files only through `source`.
Scene read_with_assimp(Source& source);

}  // namespace packer
