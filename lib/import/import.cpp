#include "lib/import/import.h"

#include <cmath>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/axes.h"
#include "lib/import/readers.h"
#include "lib/import/validate.h"

namespace packer {
namespace {

Scene read_any_gltf(Bytes bytes, Source& source) {
    std::optional<Scene> scene = read_gltf(std::move(bytes), source);
    if (!scene) throw Error("it is glTF 1");
    return std::move(*scene);
}

using FormatReader = Scene (*)(Bytes, Source&);

FormatReader reader_for(const std::string& extension) {
    if (extension == ".gltf" || extension == ".glb" || extension == ".vrm") return read_any_gltf;
    if (extension == ".obj") return read_obj;
    if (extension == ".bvh") return read_bvh;
    return nullptr;
}

Scene read_scene(Source& source) {
    Bytes bytes = source.read(source.path());
    if (trimmed(text_of(bytes)).empty()) throw Error("it is empty");
    const std::string extension = extension_of(source.path());
    const FormatReader reader = reader_for(extension);
    if (!reader) {
        throw Error((extension.empty() ? "it has no extension" : in_quotes(extension) + " is an unknown format") +
                    "; packer reads glTF, GLB, OBJ, PLY, STL, BVH, FBX, Collada and Assimp's other formats");
    }
    return reader(std::move(bytes), source);
}

void convert_as_asked(Scene& scene, const ImportOptions& options) {
    if (options.unit) scene.unit = options.unit;
    if (scene.unit) *scene.unit /= options.scale;
    Mat3 mirror{1};
    if (options.left_handed) mirror[2][2] = -1;
    change_axes(scene, mirror * turn_to_y(options.up), options.scale);
}

}  // namespace

Imported import_file(const Path& path, const ImportOptions& options) {
    const auto is_positive = [](double value) { return value > 0 && std::isfinite(value); };
    if (!is_positive(options.scale)) throw Error("the scale must be more than 0");
    if (!is_positive(options.unit.value_or(1))) throw Error("the unit must be more than 0");
    try {
        return about_file(path, [&] {
            Source source(path, options);
            Scene scene = read_scene(source);
            convert_as_asked(scene, options);
            validate(scene);
            return source.finish(std::move(scene));
        });
    } catch (const std::bad_alloc&) {
        throw Error(path, "there is not enough memory to read it");
    }
}

bool is_importable(const Path& path) { return reader_for(extension_of(path)) != nullptr; }

}  // namespace packer
