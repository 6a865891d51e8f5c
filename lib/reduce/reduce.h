// --prune, --max-weights, --simplify and --lods: changes to a scene that the user asks for. The error of packing is
// measured against their result, so each says what it adds.
#pragma once

#include <string>
#include <vector>

#include "lib/scene/scene.h"

namespace packer {

// Changes to the geometry itself, made before it is rounded.
struct Reductions {
    bool prune = false;              // remove joints that move no geometry
    std::optional<int> max_weights;  // joints for each vertex
    std::optional<double> simplify;  // the share of the triangles to keep, above 0 and up to 1
    int lods = 0;                    // coarser levels to add to each mesh, each with half the triangles of the last
};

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
