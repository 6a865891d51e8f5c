// --prune, --max-weights, --simplify and --lods: changes to a scene that the user asks for. The error of packing is
// measured against their result, so each says what it adds.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lib/reduce/simplify.h"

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
    double dropped_weight = 0;  // the most that a vertex lost, of a total of 1
    std::optional<Coarsening> simplified;
    std::vector<Coarsening> levels;

    // For several inputs together.
    void add(const ReductionReport& other);

    // A line for each reduction that changed something.
    std::vector<std::string> describe(std::optional<double> metres_per_unit) const;
};

// --max-weights and --prune. Clips follow the nodes that stay.
void reduce_skins(Scene& scene, const Reductions& reductions, ReductionReport& report);

// --simplify and --lods. They respect all that the scene has, so what is not stored should be dropped first.
// `count_drawn` tells how many triangles each mesh will have in the file.
void reduce_faces(Scene& scene, const Reductions& reductions, bool locks_borders, ReductionReport& report,
                  const std::function<std::vector<size_t>(const Scene&)>& count_drawn = triangles_of_meshes);

}  // namespace packer
