#pragma once

#include <algorithm>

#include "lib/pack/options.h"
#include "lib/recipe/compile.h"
#include "lib/reduce/reduce.h"

namespace packer {

// One model as it is to be seen after decoding: reduced, without what is dropped, and with the clips of other files
// bound to it.
struct Asset {
    Path path;
    InputOptions options;
    Scene scene;

    // What the pack's error is divided by.
    std::vector<double> mesh_weights, clip_weights;

    // Only for a recipe, whose meshes are previews of these.
    std::function<std::vector<Item>(const RecipeOffsets&)> recipe_items;
    uint32_t first_material = 0;

    bool has_geometry() const { return !geometry_bounds(scene).empty(); }

    // Whether its vertices are only ever seen where the meshes and nodes put them.
    bool is_static() const {
        return scene.clips.empty() && scene.skins.empty() &&
               std::ranges::all_of(scene.meshes, [](const Mesh& mesh) { return mesh.targets.empty(); });
    }
};

// What gathering the inputs has to tell.
struct PackNotes {
    std::vector<Path> files;  // every file that was read
    std::vector<std::string> warnings, not_stored;
    std::vector<std::string> remarks;  // such as what a reduction removed, or where a clip was bound
    ReductionReport reductions;        // of all inputs together
};

}  // namespace packer
