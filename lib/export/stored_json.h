#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace packer {

using GltfJson = nlohmann::ordered_json;

// One of a scene's `extras` or `gltf`; an empty object if it is none. Copying and printing JSON recurse, so what a
// damaged file nests deeper than any importer allows is left out.
inline GltfJson parse_stored_object(const std::string& text) {
    constexpr int deepest = 512;
    const auto is_shallow = [](int depth, GltfJson::parse_event_t, GltfJson&) { return depth < deepest; };
    GltfJson parsed = GltfJson::parse(text, is_shallow, false);
    return parsed.is_object() ? parsed : GltfJson::object();
}

}  // namespace packer
