#include "lib/scene/file_properties.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "lib/scene/gltf_extensions.h"

namespace packer {
namespace {

using PropertyJson = nlohmann::ordered_json;

bool has_key(const Scene& scene, std::string_view name) {
    const std::string key = '"' + std::string(name) + "\":";
    const auto has = [&](const auto& owner) { return owner.gltf.find(key) != std::string::npos; };
    const auto material_has = [&](const Material& material) {
        return has(material) || std::ranges::any_of(material.textures, has);
    };
    return has(scene) || std::ranges::any_of(scene.nodes, has) || std::ranges::any_of(scene.materials, material_has);
}

bool uses_extension(const Scene& scene, const ItemProperties& items, std::string_view name) {
    if (name == "KHR_animation_pointer") return items.switch_visibility;
    if (name == "KHR_node_visibility")
        return items.switch_visibility || !std::ranges::all_of(scene.nodes, &Node::visible);
    if (name == "KHR_materials_variants") return !scene.variants.empty();
    if (name == "KHR_lights_punctual") return has_key(scene, "light");
    const auto reaches_it = [&](const ExtensionLink& link) {
        return link.list && link.owner == name && has_key(scene, link.extension);
    };
    return has_key(scene, name) || std::ranges::any_of(extension_links, reaches_it);
}

PropertyJson stored_variants(const std::vector<std::string>& names, const ItemProperties& items) {
    PropertyJson variants;
    for (const std::string& name : names) variants.push_back({{"name", name}, {"materials", PropertyJson::array()}});
    for (size_t item = 0; item < items.variants.size(); item++) {
        for (size_t primitive = 0; primitive < items.variants[item].size(); primitive++) {
            const std::vector<int>& materials = items.variants[item][primitive];
            for (size_t variant = 0; variant < std::min(materials.size(), names.size()); variant++) {
                if (materials[variant] >= 0)
                    variants[variant]["materials"].push_back({item, primitive, materials[variant]});
            }
        }
    }
    return variants;
}

// Printing JSON recurses, so what a damaged file nests deeper than any importer allows is left out.
PropertyJson parse_properties(const std::string& text) {
    constexpr int deepest = 512;
    const auto is_shallow = [](int depth, PropertyJson::parse_event_t, PropertyJson&) { return depth < deepest; };
    PropertyJson properties = PropertyJson::parse(text, is_shallow, false);
    return properties.is_object() ? properties : PropertyJson::object();
}

void restore_variant(Scene& scene, PropertyJson& variant, const std::vector<int>& mesh_of_item) {
    if (!variant.is_object() || !variant["name"].is_string()) return;
    scene.variants.push_back(variant["name"]);
    for (const PropertyJson& row : variant["materials"]) {
        const auto is_place = [&](size_t column, size_t count) {
            return row[column].is_number_unsigned() && row[column].get<size_t>() < count;
        };
        if (!row.is_array() || row.size() != 3 || !is_place(0, mesh_of_item.size())) continue;
        const int mesh = mesh_of_item[row[0].get<size_t>()];
        if (mesh < 0 || !is_place(1, scene.meshes[mesh].primitives.size()) || !is_place(2, scene.materials.size()))
            continue;
        std::vector<int>& materials = scene.meshes[mesh].primitives[row[1].get<size_t>()].variants;
        materials.resize(scene.variants.size(), -1);
        materials.back() = row[2].get<int>();
    }
}

}  // namespace

std::string joined_properties(const Scene& scene, const ItemProperties& items) {
    std::vector<std::string> required = scene.required_extensions;
    std::erase_if(required, [&](const std::string& name) { return !uses_extension(scene, items, name); });
    if (required.empty() && scene.variants.empty()) return scene.gltf;
    PropertyJson properties = parse_properties(scene.gltf);
    if (!scene.variants.empty()) properties["variants"] = stored_variants(scene.variants, items);
    if (!required.empty()) properties["extensionsRequired"] = required;
    return properties.dump();
}

void split_properties(Scene& scene, const std::vector<int>& mesh_of_item) {
    if (scene.gltf.empty()) return;
    PropertyJson properties = parse_properties(scene.gltf);
    if (!properties.contains("variants") && !properties.contains("extensionsRequired")) return;
    for (PropertyJson& variant : properties["variants"]) restore_variant(scene, variant, mesh_of_item);
    for (const PropertyJson& name : properties["extensionsRequired"]) {
        if (name.is_string()) scene.required_extensions.push_back(name);
    }
    properties.erase("variants");
    properties.erase("extensionsRequired");
    scene.gltf = properties.empty() ? "" : properties.dump();
}

}  // namespace packer
