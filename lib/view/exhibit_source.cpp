#include <set>

#include "lib/anim/select.h"
#include "lib/base/error.h"
#include "lib/export/export.h"
#include "lib/import/common/source.h"
#include "lib/recipe/compile.h"
#include "lib/view/cache_frames.h"
#include "lib/view/exhibit.h"
#include "lib/view/polygon_starts.h"

namespace packer {
namespace {

void require_model(const Path& path) {
    std::error_code ignored;
    if (is_recipe(path))
        throw Error(path, "a recipe is computed, so it has no source to compare with. Leave out --against");
    if (extension_of(path) == ".pk")
        throw Error(path, "--against takes the model that was packed: `packer view FILE.pk --against SOURCE`");
    if (extension_of(path) == ".toml" || std::filesystem::is_directory(path, ignored))
        throw Error(path, "--against takes one model. Give one of those that were packed");
}

Imported import_heard(const Path& path, const ImportOptions& options, const std::function<void(const Path&)>& heard) {
    listen_for_files(heard);
    try {
        Imported imported = import_file(path, options);
        listen_for_files(nullptr);
        return imported;
    } catch (...) {
        listen_for_files(nullptr);
        throw;
    }
}

// The packed file's own exhibit tells what is wrong with it.
Scene scene_if_whole(const Path& packed) {
    try {
        return unpack(LoadedFile(read_file(packed)));
    } catch (const Error&) {
        return {};
    }
}

// As the web loader has those of a .pk file.
void start_at_zero(Clip& clip) {
    const double start = clip.start();
    for (Channel& channel : clip.channels) {
        for (double& time : channel.times) time -= start;
    }
}

uintmax_t size_on_disk(const std::vector<Path>& files) {
    std::set<Path> distinct;
    for (const Path& file : files) distinct.insert(real_path(file));
    uintmax_t sum = 0;
    for (const Path& file : distinct) {
        std::error_code problem;
        const uintmax_t size = std::filesystem::file_size(file, problem);
        if (!problem) sum += size;
    }
    return sum;
}

}  // namespace

Exhibit exhibit_source(const Path& path, const Path& packed, const SourceOptions& options,
                       const std::function<void(const Path&)>& heard) {
    require_model(path);
    Imported imported = import_heard(path, options.import, heard);
    Scene& scene = imported.scene;
    Exhibit exhibit{{{"name", path.filename().string()},
                     {"bytes", size_on_disk(imported.files)},
                     {"unit", scene.unit ? ViewJson(*scene.unit) : ViewJson()},
                     {"missing_images", ViewJson::array()}}};
    for (Image& image : scene.images) {
        if (!image.data.empty()) continue;
        exhibit.description["missing_images"].push_back(image.uri);
        image.uri.clear();  // or the GLB might refer to a file, which is not served
    }
    if (has_larger_polygons(scene)) {
        heard(packed);
        start_polygons_alike(scene, scene_if_whole(packed));
    }
    Exported exported = about_file(path, [&] {
        scene.clips = select_clips(scene.clips, options.clips);
        std::ranges::for_each(scene.clips, start_at_zero);
        caches_to_morph_targets(scene);
        return export_scene(scene, "source.glb");
    });
    exhibit.description["url"] = add_by_contents(exhibit.resources, std::move(exported.files.back().bytes), ".glb");
    return exhibit;
}

}  // namespace packer
