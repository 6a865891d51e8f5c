#include "lib/import/import.h"

#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/assimp/read.h"
#include "lib/import/common/axes.h"
#include "lib/import/common/readers.h"
#include "lib/import/validate.h"

namespace packer {
namespace {

Scene read_any_gltf(Bytes bytes, Source& source) {
    std::optional<Scene> scene = read_gltf(std::move(bytes), source);
    return scene ? std::move(*scene) : read_with_assimp(source);
}

using FormatReader = Scene (*)(Bytes, Source&);

// For the formats that we read ourselves. docs/import.md says why Assimp does not.
FormatReader own_reader(const std::string& extension) {
    if (extension == ".gltf" || extension == ".glb" || extension == ".vrm") return read_any_gltf;
    if (extension == ".obj") return read_obj;
    if (extension == ".ply") return read_ply;
    if (extension == ".stl") return read_stl;
    if (extension == ".bvh") return read_bvh;
    if (extension == ".dae" || extension == ".zae") return read_collada;
    if (extension == ".3mf") return read_3mf;
    if (extension == ".fbx") return read_fbx;
    return nullptr;
}

bool is_collada(std::string_view text) { return text.substr(0, 1000).find("<COLLADA") != std::string_view::npos; }

// For a file with no extension. Assimp knows the marks of its own formats.
std::string extension_by_content(ByteView bytes) {
    const std::string_view text = trimmed(text_of(bytes));
    if (text.starts_with("glTF") || text.starts_with("{")) return ".gltf";
    if (text.starts_with("Kaydara FBX") || text.starts_with("; FBX")) return ".fbx";
    if (text.starts_with("ply")) return ".ply";
    if (text.starts_with("solid") || has_binary_stl_length(bytes)) return ".stl";
    if (text.starts_with("HIERARCHY")) return ".bvh";
    if (is_collada(text)) return ".dae";
    return text.substr(0, 1000).find("\nv ") != std::string_view::npos ? ".obj" : "";
}

Scene read_scene(Source& source) {
    Bytes bytes = source.read(source.path());
    if (trimmed(text_of(bytes)).empty()) throw Error("it is empty");
    std::string extension = extension_of(source.path());
    if (extension.empty()) extension = extension_by_content(bytes);
    if (extension == ".xml" && is_collada(text_of(bytes))) extension = ".dae";
    if (extension == ".pc2" || extension == ".mdd")
        throw Error(
            "it is a geometry cache, which has no faces; give it with its mesh: `packer pack MESH --cache FILE`");
    if (const FormatReader reader = own_reader(extension)) return reader(std::move(bytes), source);
    if (!extension.empty() && !assimp_knows(extension)) throw Error(unknown_format_cause);
    Bytes().swap(bytes);
    return read_with_assimp(source);
}

void convert_as_asked(Scene& scene, Source& source) {
    const ImportOptions& options = source.options();
    if (!scene.unit) scene.unit = options.unit;
    if (scene.unit) *scene.unit /= options.scale;
    Mat3 mirror{1};
    if (options.left_handed) mirror[2][2] = -1;
    const Mat3 axes = mirror * turn_to_y(options.up);
    const auto has_physics = [](const Node& node) { return node.gltf.find("_physics_") != std::string::npos; };
    if ((axes != Mat3(1) || options.scale != 1) && std::ranges::any_of(scene.nodes, has_physics)) {
        source.warn("the lengths and axes of its physics stay as they were");
    }
    change_axes(scene, axes, options.scale);
}

}  // namespace

Imported import_file(const Path& path, const ImportOptions& options) {
    const auto is_positive = [](double value) { return value > 0 && std::isfinite(value); };
    if (!is_positive(options.scale)) throw Error("the scale must be more than 0");
    if (!is_positive(options.unit.value_or(1))) throw Error("the unit must be more than 0");
    if (!is_positive(options.fps.value_or(1))) throw Error("the frame rate must be more than 0");
    try {
        return about_file(path, [&] {
            Source source(path, options);
            Scene scene = read_scene(source);
            if (options.cache) {
                validate(scene);  // the cache follows its indices
                add_cache(scene, source);
            }
            convert_as_asked(scene, source);
            validate(scene);
            return source.finish(std::move(scene));
        });
    } catch (const std::bad_alloc&) {
        throw Error(path, "there is not enough memory to read it");
    }
}

bool is_importable(const Path& path) {
    const std::string extension = extension_of(path);
    const bool mostly_other_things = extension == ".xml" || extension == ".raw" || extension == ".zip";
    return own_reader(extension) != nullptr || (!mostly_other_things && assimp_knows(extension));
}

}  // namespace packer
