// --prune, --max-weights, --simplify and --lods: changes to a scene that the user asks for. The error of packing is
// measured against their result, so each says what it adds.
#pragma once

#include <string>
#include <vector>

#include "lib/mesh/options.h"
#include "lib/scene/scene.h"

namespace packer {

struct ReductionReport {
    std::vector<std::string> pruned_joints;
    size_t vertices_with_fewer_weights = 0;
    double dropped_weight = 0;       // the most that a vertex lost, of a total of 1
    double simplify_error = 0;       // in world space, as meshoptimizer estimates it
    std::vector<double> lod_errors;  // the same for each added level

    // A line for each reduction that changed something.
    std::vector<std::string> describe(std::optional<double> metres_per_unit) const;
};

// Clips follow the nodes that stay. Level N of a mesh is a further mesh, NAME_LODN, that no node shows.
ReductionReport reduce_scene(Scene& scene, const Reductions& reductions);

}  // namespace packer
