#include "lib/mesh/drop_images.h"

#include <nlohmann/json.hpp>

namespace packer {

void drop_images(Scene& scene) {
    using Json = nlohmann::ordered_json;
    const auto is_not_a_texture = [](int /*depth*/, Json::parse_event_t event, const Json& parsed) {
        return event != Json::parse_event_t::key || !parsed.get_ref<const std::string&>().ends_with("Texture");
    };
    scene.images.clear();
    for (Material& material : scene.materials) {
        if (!material.textures.empty() && !material.gltf.empty()) {
            material.gltf = Json::parse(material.gltf, is_not_a_texture).dump();
        }
        material.textures.clear();
    }
}

}  // namespace packer
