#include "lib/export/export.h"

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/export/as_loaded.h"
#include "lib/export/gltf.h"
#include "lib/export/stored_json.h"
#include "lib/export/worlds.h"
#include "lib/export/writers.h"
#include "packer_recipe.h"

namespace packer {
namespace {

bool is_gltf(const Path& path) { return extension_of(path) == ".glb" || extension_of(path) == ".gltf"; }

void count_parts(const Scene& scene, Exported& exported) {
    exported.mesh_count = scene.meshes.size();
    exported.node_count = scene.nodes.size();
    exported.triangle_count = triangle_count(scene);
}

void count_parts(const GltfJson& json, Exported& exported) {
    if (!json.contains("meshes") || !json.contains("nodes")) return;
    exported.mesh_count = json["meshes"].size();
    exported.node_count = json["nodes"].size();
    for (const GltfJson& node : json["nodes"]) {
        if (!node.contains("mesh")) continue;
        for (const GltfJson& primitive : json["meshes"][node["mesh"].get<size_t>()]["primitives"]) {
            const GltfJson& indices = json["accessors"][primitive["indices"].get<size_t>()];
            if (!primitive.contains("mode")) exported.triangle_count += indices["count"].get<size_t>() / 3;
        }
    }
}

Exported export_gltf(const pk::glb::Source& source, const Scene& scene, const Path& path, const GlbEdit& edit) {
    Exported exported = export_glb(source, scene.images, path);
    const GltfJson json = GltfJson::parse(chunks_of(exported.files.back().bytes).json, nullptr, false);
    exported.clip_count = json.contains("animations") ? json["animations"].size() : 0;
    has_worlds(source.scene) ? count_parts(json, exported) : count_parts(scene, exported);
    if (edit) edit(exported.files.back().bytes);
    if (extension_of(path) == ".gltf") split_glb(exported, scene.images, !edit);
    return exported;
}

bool recipe_moves(const pk_item& item) {
    const pk_recipe_kind kind = item.recipe ? item.recipe->kind : PK_STILL_MESH;
    return kind == PK_ANIMATED_MESH || kind == PK_CLOTH || kind == PK_CAMERA_PATH;
}

}  // namespace

Exported export_scene(const Scene& scene, const Path& path) {
    return about_file(path, [&] {
        if (is_gltf(path)) return export_gltf(AsLoaded(scene).source(), scene, path, {});
        Exported exported = {.clip_count = scene.clips.size()};
        count_parts(scene, exported);
        if (extension_of(path) == ".obj") {
            write_obj(scene, path, exported);
        } else if (extension_of(path) == ".ply") {
            write_ply(scene, path, exported);
        } else {
            throw Error("the name must end in .glb, .gltf, .obj or .ply");
        }
        return exported;
    });
}

Exported export_file(const LoadedFile& file, Scene scene, const Path& path, const GlbEdit& edit,
                     const pk_glb_options& options) {
    require_patches(file.scene(), options);
    if (is_gltf(path)) return export_gltf({file.file(), file.scene(), options}, scene, path, edit);
    Exported of_worlds;
    if (has_worlds(file.scene())) add_worlds(file.scene(), options, scene, of_worlds);
    Exported exported = export_scene(scene, path);
    for (const std::string& loss : of_worlds.not_stored) note_once(exported.not_stored, loss);
    for (const std::string& warning : of_worlds.warnings) note_once(exported.warnings, warning);
    if (std::ranges::any_of(std::span(file.scene().items, file.scene().item_count), recipe_moves))
        note_once(exported.not_stored, "the motion of recipes");
    return exported;
}

}  // namespace packer
