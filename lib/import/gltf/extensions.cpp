#include "lib/import/gltf/extensions.h"

#include <nlohmann/json.hpp>

#include "lib/import/gltf/parts.h"

namespace packer::gltf {
namespace {

bool ends_with_any(std::string_view key, std::span<const std::string_view> endings) {
    return std::ranges::any_of(endings,
                               [&](std::string_view ending) { return ends_with(as_text(key), as_text(ending)); });
}

// In an unknown extension, a whole number may be an index unless its key says otherwise.
bool names_an_amount(std::string_view key) {
    constexpr std::string_view endings[] = {"angle",  "color",     "colour",   "count",   "distance", "factor",
                                            "height", "intensity", "mass",     "radius",  "rotation", "scale",
                                            "size",   "strength",  "texcoord", "version", "weight",   "width"};
    return ends_with_any(key, endings);
}

// A known extension may have other drafts, or optional parts, that point at what we cannot follow.
bool names_an_object(std::string_view key) {
    constexpr std::string_view endings[] = {"accessor", "bufferview", "collider", "image", "index", "material",
                                            "mesh",     "node",       "nodes",    "shape", "skin",  "texture"};
    return ends_with_any(key, endings);
}

// A JSON pointer such as "/nodes/2/rotation".
bool points_into_list(std::string_view text) {
    const size_t slash = text.find('/', 1);
    return text.starts_with('/') && slash < text.size() - 1 && text[slash + 1] >= '0' && text[slash + 1] <= '9';
}

bool is_index_in(const nlohmann::json& value, size_t count) {
    if (!value.is_number()) return false;
    const double number = value.get<double>();
    return number >= 0 && number < double(count) && number == std::floor(number);
}

bool renumber_nodes(nlohmann::json& indices, const Places& places) {
    for (nlohmann::json& index : indices) {  // a lone number is a range of one
        if (!is_index_in(index, places.size()) || places[index.get<size_t>()] < 0) return false;
        index = places[index.get<size_t>()];
    }
    return true;
}

// Gives nothing for a reference whose texture is not stored.
std::optional<nlohmann::json> with_own_textures(const Json& value, std::string_view key, const Reach& reach) {
    if (!reach.texture || key == "extras" || !value.value().is_structured()) return value.value();
    if (is_texture_reference(key, value.value())) {
        nlohmann::json reference = reach.texture(value);
        return reference.is_null() ? std::nullopt : std::optional(std::move(reference));
    }
    nlohmann::json result(value.value().type());
    if (value.is_array()) {
        for (const Json& item : value.items()) {
            if (auto own = with_own_textures(item, key, reach)) result.push_back(std::move(*own));
        }
    } else {
        for (const auto& [name, member] : value.members()) {
            if (auto own = with_own_textures(member, name, reach)) result[name] = std::move(*own);
        }
    }
    return result;
}

}  // namespace

bool is_known_extension(std::string_view name) {
    constexpr std::string_view families[] = {"ADOBE_materials_", "EXT_materials_",        "KHR_materials_",
                                             "VRMC_materials_",  "KHR_texture_transform", "MOZ_lightmap",
                                             "MSFT_packing_"};
    const auto is_linked = [&](const ExtensionLink& link) {
        return link.extension == name || (link.list && link.owner == name);
    };
    return std::ranges::any_of(families, [&](std::string_view family) { return name.starts_with(family); }) ||
           std::ranges::any_of(extension_links, is_linked);
}

nlohmann::json ExtensionReader::read(const Json& owner, const Reach& reach,
                                     std::initializer_list<std::string_view> handled) {
    nlohmann::json extensions;
    for (const auto& [name, extension] : owner["extensions"].members()) {
        if (std::ranges::find(handled, name) != handled.end()) continue;
        if (std::optional<nlohmann::json> kept = follow(name, extension, reach)) {
            extensions[name] = std::move(*kept);
        } else {
            document_.skip_extension(name);
        }
    }
    count_copy(owner, extensions);
    return extensions;
}

nlohmann::json ExtensionReader::read_with_extras(const Json& owner, const Reach& reach,
                                                 std::initializer_list<std::string_view> handled) {
    nlohmann::json both;
    if (const Json extras = owner["extras"]) count_copy(owner, both["extras"] = extras.value());
    if (nlohmann::json kept = read(owner, reach, handled); !kept.is_null()) both["extensions"] = std::move(kept);
    return both;
}

nlohmann::json ExtensionReader::copy(const Json& object) {
    if (!object.is_object()) return object.value();
    nlohmann::json result = nlohmann::json::object();
    for (const auto& [key, member] : object.members()) {
        if (key != "extensions") result[key] = key == "extras" ? member.value() : copy(member);
    }
    if (nlohmann::json kept = read(object); !kept.is_null()) result["extensions"] = std::move(kept);
    return result;
}

void ExtensionReader::skip_top_level() const {
    for (const auto& [name, extension] : document_.root()["extensions"].members()) {
        if (name != lights_extension && name != variants_extension && !drawn_on_.contains(name))
            document_.skip_extension(name);
    }
}

// Textures are read last, so that an extension that is dropped leaves none behind.
std::optional<nlohmann::json> ExtensionReader::follow(const std::string& name, const Json& extension,
                                                      const Reach& reach) {
    const bool is_known = is_known_extension(name);
    const bool has_links =
        std::ranges::any_of(extension_links, [&](const ExtensionLink& link) { return link.extension == name; });
    // One with a top-level part refers to that, by index or by name.
    if (!extension.is_object() || (!has_links && document_.root()["extensions"][name.c_str()])) return std::nullopt;
    if (!has_links) {
        if (may_hold_index(extension.value(), name, is_known, reach)) return std::nullopt;
        return with_own_textures(extension, name, reach);
    }
    nlohmann::json kept = extension.value(), unfollowed = kept;
    std::set<std::string_view> owners;
    for (const ExtensionLink& link : extension_links) {
        if (link.extension != name) continue;
        const nlohmann::json::json_pointer path(link.path);
        if (!kept.contains(path) || (!kept[path].is_number_unsigned() && kept[path] == -1)) continue;
        if (!follow_link(link, kept[path], reach)) return std::nullopt;
        unfollowed[path] = link.list ? kept[path] : nullptr;
        if (link.list) owners.insert(link.owner);
    }
    if (may_hold_index(unfollowed, name, is_known, {})) return std::nullopt;
    drawn_on_.merge(owners);
    return kept;
}

bool ExtensionReader::follow_link(const ExtensionLink& link, nlohmann::json& index, const Reach& reach) {
    if (!link.list) return reach.nodes && !index.is_object() && renumber_nodes(index, *reach.nodes);
    const nlohmann::json& lists = document_.root()["extensions"].value();
    const nlohmann::json::json_pointer path = nlohmann::json::json_pointer() / link.owner / link.list;
    if (!lists.contains(path) || !lists[path].is_array() || !is_index_in(index, lists[path].size())) return false;
    index = lists[path][index.get<size_t>()];
    return index.is_object();
}

bool ExtensionReader::may_hold_index(const nlohmann::json& value, std::string_view key, bool is_known,
                                     const Reach& reach) const {
    if (key == "extras") return false;
    if (value.is_number_unsigned()) return is_known ? names_an_object(key) : !names_an_amount(key);
    if (value.is_number_float()) return names_an_object(key);
    if (value.is_string()) return points_into_list(value.get_ref<const std::string&>());
    if (!value.is_structured()) return false;
    const bool is_texture = reach.texture && is_texture_reference(key, value);
    if (is_texture && !is_index_in(value["index"], document_.root()["textures"].size())) return true;
    for (auto member = value.begin(); member != value.end(); ++member) {
        const std::string_view member_key = value.is_object() ? std::string_view(member.key()) : key;
        if (is_texture && (member_key == "index" || member_key == "extensions")) continue;
        const bool knows_member = key == "extensions" ? is_known_extension(member_key) && is_known : is_known;
        const bool has_list = key == "extensions" && document_.root()["extensions"].value().contains(member_key);
        if (has_list || may_hold_index(*member, member_key, knows_member, is_texture ? Reach{} : reach)) return true;
    }
    return false;
}

// Many owners may each get a copy of one large object.
void ExtensionReader::count_copy(const Json& owner, const nlohmann::json& copied) {
    if (!copied.is_null()) owner.check(limits::decoded_size, copied_bytes_ += double(copied.dump().size()));
}

}  // namespace packer::gltf
