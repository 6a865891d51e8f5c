#include "lib/export/export.h"

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/export/as_loaded.h"
#include "lib/export/gltf.h"
#include "lib/export/stored_json.h"
#include "lib/export/writers.h"
#include "packer_recipe.h"

namespace packer {
namespace {

bool is_gltf(const Path& path) { return extension_of(path) == ".glb" || extension_of(path) == ".gltf"; }

size_t animation_count(ByteView glb) {
    const GltfJson json = GltfJson::parse(chunks_of(glb).json, nullptr, false);
    return json.contains("animations") ? json["animations"].size() : 0;
}

Exported export_gltf(const pk::glb::Source& source, const Scene& scene, const Path& path, const GlbEdit& edit) {
    Exported exported = export_glb(source, scene.images, path);
    exported.clip_count = animation_count(exported.files.back().bytes);
    if (edit) edit(exported.files.back().bytes);
    if (extension_of(path) == ".gltf") split_glb(exported, scene.images, !edit);
    return exported;
}

bool recipe_moves(const pk_item& item) {
    return item.recipe && item.recipe->kind != PK_STILL_MESH && item.recipe->kind != PK_TEXTURE;
}

}  // namespace

Exported export_scene(const Scene& scene, const Path& path) {
    return about_file(path, [&] {
        if (is_gltf(path)) return export_gltf(AsLoaded(scene).source(), scene, path, {});
        Exported exported = {.clip_count = scene.clips.size()};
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

Exported export_file(const LoadedFile& file, const Scene& scene, const Path& path, const GlbEdit& edit) {
    if (is_gltf(path)) return export_gltf({file.file(), file.scene(), {}}, scene, path, edit);
    Exported exported = export_scene(scene, path);
    if (std::ranges::any_of(std::span(file.scene().items, file.scene().item_count), recipe_moves))
        note_once(exported.not_stored, "the motion of recipes");
    return exported;
}

}  // namespace packer
