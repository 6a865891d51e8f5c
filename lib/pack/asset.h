#pragma once

#include <algorithm>
#include <map>
#include <set>

#include "lib/base/too_fine.h"
#include "lib/pack/options.h"
#include "lib/recipe/compile.h"
#include "lib/reduce/reduce.h"
#include "lib/scene/caches.h"

namespace packer {

// An asset's geometry caches, once they are out of its scene.
struct AssetCaches {
    std::vector<Cache> list;
    bool hold_between_frames = false;  // they were morph animation, which says where vertices are there
    size_t first_found_skin = 0;       // the scene's skins from here on were found in them
    size_t found_joints = 0;
    std::optional<double> bones_error;  // with --bones: how near those come. The caches are then measured, not stored

    bool are_stored() const { return !list.empty() && !bones_error; }
};

// One model as it is to be seen after decoding: reduced, without what is dropped, and with the clips of other files
// bound to it.
struct Asset {
    Path path;
    InputOptions options;
    Scene scene;
    std::vector<Clip> unstored_clips;  // of `packer mesh`, which remeshes for them all the same
    size_t input = 0;                  // its place among the files that were read

    AssetCaches caches;

    // What the pack's error is divided by.
    std::vector<double> mesh_weights, clip_weights;

    // Which of the production's inputs each came from.
    std::vector<std::set<size_t>> mesh_inputs;
    std::vector<size_t> clip_inputs;

    // By their places, the clips that were bound to it. Copies of one clip in several assets have the same origin.
    std::map<size_t, size_t> clip_origins;

    // Only for a recipe, whose meshes are previews of these.
    std::function<std::vector<Item>(const RecipeOffsets&)> recipe_items;
    uint32_t first_material = 0, material_count = 0;
    SeedErrors seeds;

    // Whether it shows a face, and is to store it.
    bool has_geometry() const {
        const auto has_faces = [](const Mesh& mesh) {
            return !std::ranges::all_of(mesh.primitives, [](const Primitive& each) { return each.indices.empty(); });
        };
        const auto shows_faces = [&](const Node& node) { return node.mesh >= 0 && has_faces(scene.meshes[node.mesh]); };
        if (options.content == Content::clips) return false;
        return scene.nodes.empty() ? std::ranges::any_of(scene.meshes, has_faces)
                                   : std::ranges::any_of(scene.nodes, shows_faces);
    }

    ImageOptions image_options() const {
        ImageOptions own = options.images;
        own.has_lost_materials = !recipe_items && !options.mesh.keep.has(Kept::materials);
        return own.format ? own : ImageOptions();
    }

    // Whether its geometry goes through the mesh encoder.
    bool has_stored_meshes() const { return !recipe_items && has_geometry(); }
};

// A TooFine that knows whose limits were too fine.
struct AssetTooFine : TooFine {
    AssetTooFine(const Asset& culprit, const TooFine& cause)
        : TooFine((culprit.path.empty() ? "" : culprit.path.string() + ": ") + cause.what(), cause.excess),
          asset(&culprit) {}

    const Asset* asset;
};

// Runs `work`, and puts the asset's path on any Error. An asset that a preset was handed has none.
template <class Work>
auto about_asset(const Asset& asset, Work work) {
    try {
        return work();
    } catch (const TooFine& error) {
        throw AssetTooFine(asset, error);
    } catch (const Error& error) {
        if (error.names_file() || asset.path.empty()) throw;
        throw Error(asset.path, error.what());
    }
}

// How the clips of one file were put on a character with another skeleton.
struct RetargetNote {
    Path clips, character;
    std::vector<JointNames> joints;
};

// What gathering the inputs has to tell.
struct PackNotes {
    std::vector<Path> files;  // every file that was read
    std::vector<std::string> warnings, not_stored;
    std::vector<std::string> remarks;  // such as what a reduction removed, or where a clip was bound
    ReductionReport reductions;        // of all inputs together
    std::vector<RetargetNote> retargeted;
};

}  // namespace packer
