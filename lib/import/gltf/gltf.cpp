#include "lib/base/text.h"
#include "lib/import/gltf/parts.h"
#include "lib/import/readers.h"

namespace packer {
namespace {

// A required extension that we do not know may change what the data means. Those of materials and textures cannot.
void check_required_extensions(const Json& root) {
    constexpr std::string_view known[] = {"KHR_draco_mesh_compression",
                                          "EXT_meshopt_compression",
                                          "KHR_meshopt_compression",
                                          "KHR_mesh_quantization",
                                          "EXT_mesh_gpu_instancing",
                                          "KHR_lights_punctual",
                                          "KHR_animation_pointer",
                                          "KHR_node_visibility",
                                          "_materials_",
                                          "_texture_",
                                          "_technique"};
    for (const Json& extension : root["extensionsRequired"].items()) {
        const auto matches = [&](std::string_view part) { return extension.text().find(part) != std::string::npos; };
        if (std::ranges::none_of(known, matches)) {
            extension.fail("the file requires " + in_quotes(extension.text()) + ", which packer cannot read");
        }
    }
}

}  // namespace

std::optional<Scene> read_gltf(Bytes bytes, Source& source) {
    gltf::Document document(std::move(bytes), source);
    if (document.is_version_1()) return std::nullopt;
    const Json& root = document.root();
    check_required_extensions(root);
    gltf::check_declared_sizes(document);

    Scene scene{.unit = 1};
    const gltf::Places nodes = gltf::read_nodes(document, scene);
    gltf::read_meshes(document, scene);
    gltf::read_materials(document, scene);
    gltf::read_clips(document, nodes, scene);
    gltf::expand_instances(document, nodes, scene);
    scene.gltf = json_object({{"copyright", root["asset"]["copyright"].dump()},
                              {"extras", root["extras"].dump()},
                              {"assetExtras", root["asset"]["extras"].dump()}});
    document.skip_extensions(root, "KHR_lights_punctual");
    return scene;
}

}  // namespace packer
