#pragma once

#include "lib/mesh/mesh_item.h"

namespace packer {

struct CodedFamily {
    std::vector<Batch> batches;  // their points have the errors, but may be on another grid
    ShapePlan plan;              // of all those batches, whatever their shapes

    // For each batch.
    std::vector<AttributeLimits> limits;
    std::vector<std::shared_ptr<const SurfaceTrace>> surfaces;  // null unless it was remeshed
};

}  // namespace packer
