// Hands each batch to the codec, on the grid that makes its family smallest.
#pragma once

#include "lib/mesh/coded_family.h"
#include "lib/mesh/prepare/snapped_scene.h"

namespace packer {

struct CodedFamilies {
    std::vector<CodedFamily> list;  // one for each of the scene's families, in any order
    size_t saved_bytes = 0;         // about how many remeshing has saved
};

// To save memory it empties the scene's families, their lattices and its primitives. `clips` move its nodes.
CodedFamilies code_families(SnappedScene& snapped, std::span<const Clip> clips, const MeshOptions& options,
                            const Encoding& encoding);

}  // namespace packer
