#include "lib/scene/gltf_extensions.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

namespace packer {
namespace {

using OrderedJson = nlohmann::ordered_json;

// Calls `visit` with the number of each linked node. The result is null if there is none.
template <class Visit>
OrderedJson visit_linked_nodes(const Node& node, const Visit& visit) {
    if (node.gltf.find("\"extensions\"") == std::string::npos) return {};
    OrderedJson properties = OrderedJson::parse(node.gltf, nullptr, false);
    bool any = false;
    for (const ExtensionLink& link : extension_links) {
        if (link.list || node.gltf.find(link.extension) == std::string::npos) continue;
        const OrderedJson::json_pointer pointer("/extensions/" + std::string(link.extension) + link.path);
        if (!properties.contains(pointer)) continue;
        for (OrderedJson& index : properties[pointer]) {  // a lone number is a range of one
            if (!index.is_number_unsigned()) continue;
            visit(index);
            any = true;
        }
    }
    return any ? properties : OrderedJson();
}

std::string text_unless_empty(const OrderedJson& object) { return object.empty() ? "" : object.dump(); }

bool drop_nested_extras(std::string& text) {
    constexpr std::string_view holders[] = {"pbrMetallicRoughness", "texture", "sampler", "image"};
    if (text.find("\"extras\":") == std::string::npos) return false;
    const auto is_kept = [](int /*depth*/, OrderedJson::parse_event_t event, const OrderedJson& parsed) {
        return event != OrderedJson::parse_event_t::key || parsed != "extras";
    };
    OrderedJson properties = OrderedJson::parse(text, is_kept);
    for (const std::string_view holder : holders) {
        if (const auto found = properties.find(holder); found != properties.end() && found->empty())
            properties.erase(found);
    }
    text = text_unless_empty(properties);
    return true;
}

}  // namespace

std::vector<int> linked_nodes(const Node& node) {
    std::vector<int> nodes;
    visit_linked_nodes(node, [&](const OrderedJson& index) { nodes.push_back(index.get<int>()); });
    return nodes;
}

void renumber_linked_nodes(Node& node, const std::function<int(int)>& new_place) {
    const OrderedJson properties =
        visit_linked_nodes(node, [&](OrderedJson& index) { index = new_place(index.get<int>()); });
    if (!properties.is_null()) node.gltf = properties.dump();
}

bool drop_textures(Material& material, const std::function<bool(const Texture&)>& is_unwanted) {
    std::vector<int> places;
    int kept = 0;
    for (const Texture& texture : material.textures) places.push_back(is_unwanted(texture) ? -1 : kept++);
    if (std::erase_if(material.textures, is_unwanted) == 0) return false;
    if (material.gltf.empty()) return true;
    OrderedJson extensions = OrderedJson::parse(material.gltf);
    edit_texture_references(extensions, [&](OrderedJson& reference) {
        OrderedJson& index = reference["index"];
        if (!index.is_number_unsigned() || index.get<size_t>() >= places.size()) return false;
        index = places[index.get<size_t>()];
        return index != -1;
    });
    material.gltf = text_unless_empty(extensions);
    return true;
}

bool drop_extras(Material& material) {
    bool any = !std::exchange(material.extras, {}).empty();
    any |= drop_nested_extras(material.gltf);
    for (Texture& texture : material.textures) any |= drop_nested_extras(texture.gltf);
    return any;
}

}  // namespace packer
