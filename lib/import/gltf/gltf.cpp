#include <nlohmann/json.hpp>

#include "lib/base/text.h"
#include "lib/import/common/child_process.h"
#include "lib/import/common/readers.h"
#include "lib/import/gltf/parts.h"

namespace packer {
namespace {

// A required extension that we do not know may change what the data means. Those of materials and textures cannot.
void check_required_extensions(const Json& root) {
    constexpr std::string_view known[] = {gltf::draco_extension,
                                          "EXT_meshopt_compression",
                                          "KHR_meshopt_compression",
                                          "KHR_mesh_quantization",
                                          gltf::instancing_extension,
                                          gltf::lights_extension,
                                          "KHR_animation_pointer",
                                          gltf::visibility_extension,
                                          "_materials_",
                                          "_texture_",
                                          "_technique"};
    for (const Json& extension : root["extensionsRequired"].items()) {
        const auto matches = [&](std::string_view part) { return extension.text().find(part) != std::string::npos; };
        if (std::ranges::none_of(known, matches) && !gltf::is_known_extension(extension.text())) {
            extension.fail("the file requires " + in_quotes(extension.text()) + ", which packer cannot read");
        }
    }
}

bool uses_draco(const Json& root) {
    for (const Json& mesh : root["meshes"].items()) {
        for (const Json& primitive : mesh["primitives"].items()) {
            if (primitive["extensions"][gltf::draco_extension]) return true;
        }
    }
    return false;
}

size_t buffer_bytes(const Json& root) {
    double bytes = 0;
    for (const Json& buffer : root["buffers"].items()) bytes += double(buffer["byteLength"].count(0));
    return size_t(std::min(bytes, limits::file_size.most));
}

std::string read_file_properties(const gltf::Document& document, gltf::ExtensionReader& extensions) {
    const Json &root = document.root(), asset = root["asset"];
    return stored_members({{"copyright", asset["copyright"].value()},
                           {"extras", root["extras"].value()},
                           {"assetExtras", asset["extras"].value()},
                           {"assetExtensions", extensions.read(asset)},
                           {"sceneExtensions", extensions.read(document.default_scene())}});
}

Scene read_document(gltf::Document& document) {
    Scene scene{.unit = document.source().options().unit.value_or(1)};
    gltf::ExtensionReader extensions(document);
    const gltf::Places nodes = gltf::read_nodes(document, extensions, scene);
    gltf::read_meshes(document, scene);
    gltf::read_materials(document, extensions, scene);
    gltf::read_clips(document, nodes, scene);
    gltf::expand_instances(document, nodes, scene);
    scene.gltf = read_file_properties(document, extensions);
    extensions.skip_top_level();
    std::set<std::string> required;
    for (const Json& name : document.root()["extensionsRequired"].items()) required.insert(name.text());
    scene.required_extensions.assign(required.begin(), required.end());
    return scene;
}

Scene read_again(Source& source) {
    gltf::Document document(source.read(source.path()), source);
    return read_document(document);
}

}  // namespace

std::optional<Scene> read_gltf(Bytes bytes, Source& source) {
    gltf::Document document(std::move(bytes), source);
    if (document.is_version_1()) return std::nullopt;
    check_required_extensions(document.root());
    gltf::check_declared_sizes(document);
    if (!gltf::has_draco() || !uses_draco(document.root())) return read_document(document);
    // Draco's decoder trusts the counts in its data, and unpacks it to many times the size that other formats do.
    constexpr size_t draco_ratio = 10;
    return read_in_child<read_again>("Draco", limits_for_input(buffer_bytes(document.root()) * draco_ratio), source);
}

}  // namespace packer
