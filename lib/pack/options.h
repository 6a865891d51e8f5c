#pragma once

#include "lib/anim/options.h"
#include "lib/container/item.h"
#include "lib/image/image_folder.h"
#include "lib/image/options.h"
#include "lib/import/import.h"
#include "lib/mesh/prepare/options.h"
#include "lib/reduce/reduce.h"

namespace packer {

// GLOB=X: the meshes and clips with a matching name get their error divided by X.
struct NamedWeight {
    std::string glob;
    double weight = 1;
};

// SOURCE=TARGET: a joint of a clip's file, and the joint of a character that follows it.
struct JointNames {
    std::string source, target;  // without a target, no joint follows the source
    int later_layers = 0;        // how many layers of options come after the one that gave it
};

// What is stored of an input: all by `packer pack`, and the others by its presets.
enum class Content { all, meshes, clips };

// How one input is packed.
struct InputOptions {
    Content content = Content::all;
    ImportOptions import;
    Reductions reductions;

    // `mesh.error` bounds posed vertices, clips included. Without it or a budget, meshes are packed as by `packer mesh`
    // and clips as by `packer anim`. `mesh.keep` applies to everything.
    MeshOptions mesh;
    AnimOptions anim;
    ImageOptions images;

    bool as_cache = false;     // morph animation becomes a geometry cache
    std::optional<int> bones;  // caches and morph animation become at most so many joints

    std::vector<NamedWeight> weights;
    std::string name;  // for its one clip or mesh

    bool retarget = false;              // its clips go on characters with other skeletons too
    std::vector<JointNames> joint_map;  // overrides the joints that are matched by themselves, and implies `retarget`

    // Inputs that were given the same options for their geometry have the same key, and may share a skeleton.
    std::string geometry_key;

    bool has_own_precision() const { return mesh.error || mesh.bits || mesh.detail || mesh.grid; }
};

struct PackInput {
    Path path;  // a model, a recipe or a folder of them
    InputOptions options;
};

struct PackOptions {
    Encoding encoding;
    std::optional<size_t> budget;  // it sets the error of the inputs without a precision of their own
    bool minimize_total = false;   // choose profile and stages for the least decoder and data; a budget counts both
    std::optional<ImageFolder> image_folder;
};

}  // namespace packer
