#include "lib/mesh/prepare/drop_images.h"

#include <nlohmann/json.hpp>

namespace packer {

void drop_images(Scene& scene) {
    const auto is_not_a_texture = [](int /*depth*/, nlohmann::ordered_json::parse_event_t event,
                                     const nlohmann::ordered_json& parsed) {
        return event != nlohmann::ordered_json::parse_event_t::key ||
               !parsed.get_ref<const std::string&>().ends_with("Texture");
    };
    scene.images.clear();
    for (Material& material : scene.materials) {
        if (!material.textures.empty() && !material.gltf.empty()) {
            material.gltf = nlohmann::ordered_json::parse(material.gltf, is_not_a_texture).dump();
        }
        material.textures.clear();
    }
}

}  // namespace packer
