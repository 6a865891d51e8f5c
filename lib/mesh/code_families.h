// Hands each batch to the codec, on the grid that makes its family smallest.
#pragma once

#include "lib/mesh/mesh_item.h"
#include "lib/mesh/prepare/snapped_scene.h"

namespace packer {

struct CodedFamily {
    std::vector<Batch> batches;  // their points have the errors, but may be on another grid
    ShapePlan plan;              // of all those batches, whatever their shapes
    AttributeLimits limits;
};

// One for each of the scene's families, in any order. To save memory it empties those, their lattices and the scene's
// primitives.
std::vector<CodedFamily> code_families(SnappedScene& snapped, bool keeps_order, const Encoding& encoding);

}  // namespace packer
