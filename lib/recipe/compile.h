// From a recipe's text to items for the container. docs/recipes.md describes the language.
#pragma once

#include <functional>

#include "lib/base/files.h"
#include "lib/container/item.h"
#include "lib/decode/loaded_file.h"
#include "lib/measure/mesh_check.h"
#include "lib/mesh/prepare/options.h"
#include "packer_recipe.h"

namespace packer {

// A mesh that a recipe grows from, coded and measured.
struct PackedSeed {
    Item item;
    std::shared_ptr<const LoadedFile> decoded;
    MeshReport report;
    std::vector<std::vector<Vec3>> sources;  // for each decoded vertex of each primitive, where the source has it

    const pk_mesh* mesh() const { return decoded->scene().items[0].mesh; }
};

struct RecipeOptions {
    Encoding encoding;

    // The driver lies above recipes, so it lends them this. Only a recipe with a `seed` calls it.
    std::function<PackedSeed(Scene, const MeshOptions&, const Encoding&)> pack_seed;

    double seed_fineness = 1;                 // a factor on the error of each seed that states no precision
    bool allow_outside = false;               // follow references to files outside the recipe's folder tree
    double step_limit = PK_MAX_RECIPE_STEPS;  // for each item and each load; it may be lower, but no higher
};

// Where a recipe's materials, skins and items start in the scene that it is merged into.
struct RecipeOffsets {
    uint32_t first_material = 0;
    uint32_t first_skin = 0;
    uint32_t first_item = 0;
};

// What rounding the seeds does to the meshes that grow from them, in world space at rest.
struct SeedErrors {
    double asked = 0, reached = 0;
    double of_free_seeds = 0;  // as `reached`, but by those alone that state no precision
};

struct CompiledRecipe {
    // A valid scene whose indices all count from zero, to be merged like an imported one. It has nodes only if the
    // recipe has a skeleton or a `scatter`, and its clips are for the clip codec. Its meshes are not to be encoded:
    // `meshes[i]` is the shape that item i makes, for bounds and shells, and has no primitives if it makes none. So a
    // node's `mesh` and an image's `item` are both indices of items. Its nodes, skins and materials must be kept.
    Scene scene;

    // One item of kind PK_RECIPE for each of `scene.meshes`.
    std::function<std::vector<Item>(const RecipeOffsets&)> items;

    SeedErrors seeds;

    std::vector<Path> files;  // every file that was read or missed, the recipe first
    std::vector<std::string> warnings;
    std::vector<std::string> report;  // a line for each item, and for each automatic skin that can be compared
};

inline bool is_recipe(const Path& path) { return extension_of(path) == ".pkr"; }

// Throws an Error that gives the file, line and column of a mistake, and a hint.
CompiledRecipe compile_recipe(const Path& path, const RecipeOptions& options = {});

// The same for text in memory. `path` names it in messages, and other files are found beside it.
CompiledRecipe compile_recipe(ByteView text, const Path& path, const RecipeOptions& options = {});

}  // namespace packer
