#include "lib/compress/whole_uvs.h"

#include "lib/compress/short_numbers.h"

namespace packer::compress {
namespace {

constexpr const char* transform_extension = "KHR_texture_transform";

const Json& transform_of(const Json& texture) { return list_in(list_in(texture, "extensions"), transform_extension); }

uint32_t set_read_by(const Json& texture) {
    return transform_of(texture).value("texCoord", texture.value("texCoord", 0u));
}

std::array<double, 2> scale_of(const Json& texture) {
    return transform_of(texture).value("scale", std::array{1.0, 1.0});
}

// The references to textures anywhere in a material, its extensions too. `Tree` is Json, or const Json.
template <class Tree>
void find_textures(Tree& json, uint32_t set, std::vector<Tree*>& found) {
    for (auto member = json.begin(); member != json.end(); ++member) {
        const std::string name = json.is_object() ? member.key() : "";
        if (!member->is_structured() || name == "extras") continue;
        if (!name.ends_with("Texture") || !member->contains("index")) {
            find_textures(*member, set, found);
        } else if (set_read_by(*member) == set) {
            found.push_back(&*member);
        }
    }
}

// An extension of a vendor may read UVs in ways that no transform reaches.
bool has_only_khronos_extensions(const Json& material) {
    const Json& extensions = list_in(material, "extensions");
    for (auto member = extensions.begin(); member != extensions.end(); ++member) {
        if (!member.key().starts_with("KHR_materials_")) return false;
    }
    return true;
}

// Notes a step of 0 wherever the primitive rules scaling out.
void note_uv_steps(const Json& primitive, const MeshSteps& steps, UvScales& scales) {
    const Json& mappings = list_in(list_in(list_in(primitive, "extensions"), "KHR_materials_variants"), "mappings");
    const Json& targets = list_in(primitive, "targets");
    std::vector<int> materials = {primitive.value("material", -1)};
    for (const Json& mapping : mappings) materials.push_back(mapping.at("material"));
    for (uint32_t set = 0; primitive["attributes"].contains("TEXCOORD_" + std::to_string(set)); set++) {
        const bool is_morphed = std::any_of(targets.begin(), targets.end(), [&](const Json& target) {
            return target.contains("TEXCOORD_" + std::to_string(set));
        });
        const double step = is_morphed || !mappings.empty() ? 0 : steps.uv_step(set);
        for (const int material : materials) {
            double& shared = scales.try_emplace({material, set}, step).first->second;
            if (shared != step) shared = 0;
        }
    }
}

}  // namespace

UvScales scale_textures(Json& json, std::span<const MeshSteps> steps) {
    constexpr double float_precision = 0x1p-24;
    UvScales wanted, scales;
    for (size_t mesh = 0; mesh < steps.size(); mesh++) {
        for (const Json& primitive : json["meshes"][mesh]["primitives"]) note_uv_steps(primitive, steps[mesh], wanted);
    }
    for (const auto& [use, step] : wanted) {
        if (use.first < 0 || step == 0 || !has_only_khronos_extensions(json["materials"][use.first])) continue;
        std::vector<Json*> textures;
        find_textures(json["materials"][use.first], use.second, textures);
        for (Json* texture : textures) {
            std::array<double, 2> scale = scale_of(*texture);
            for (double& factor : scale)
                factor = shortest_within(factor * step, std::abs(factor) * step * float_precision);
            (*texture)["extensions"][transform_extension]["scale"] = scale;
            scales[use] = step;
        }
    }
    if (!scales.empty()) require_extension(json, transform_extension);
    return scales;
}

std::array<double, 2> texture_scale(const Json& json, int material, uint32_t set) {
    std::vector<const Json*> textures;
    if (material >= 0) find_textures(json["materials"][material], set, textures);
    return textures.empty() ? std::array{1.0, 1.0} : scale_of(*textures.front());
}

}  // namespace packer::compress
