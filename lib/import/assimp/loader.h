#pragma once

#include <assimp/scene.h>

#include <memory>

#include "lib/import/common/source.h"

namespace packer::assimp {

constexpr const char* nothing_found_cause = "Assimp finds no geometry, nodes or animation in it";

struct LoadOptions {
    int frame = 0;              // of formats that store each frame's vertices
    bool collada_names = true;  // not ids, which are unique but mean less to people
};

// Assimp's view of the file, with no post-processing. Throws an Error with Assimp's reason.
std::unique_ptr<aiScene> load(Source& source, const LoadOptions& options = {});

}  // namespace packer::assimp
