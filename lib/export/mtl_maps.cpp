#include "lib/export/mtl_maps.h"

#include <fmt/format.h>

#include "lib/base/notes.h"
#include "lib/export/stored_json.h"

namespace packer {
namespace {

std::string map_options(const Texture& texture, const UvMapping& mapping, Exported& exported) {
    const Vec2 offset = mapping.offset, scale = mapping.scale;
    std::string options;
    if (offset != Vec2(0) || scale != Vec2(1)) {  // v points up here
        options =
            fmt::format(" -o {:.7g} {:.7g} 0 -s {:.7g} {:.7g} 1", offset.x, 1 - scale.y - offset.y, scale.x, scale.y);
    }
    if (texture.wrap_s == Texture::clamp_to_edge && texture.wrap_t == Texture::clamp_to_edge) {
        options += " -clamp on";
    } else if (texture.wrap_s != Texture::repeat || texture.wrap_t != Texture::repeat) {
        note_once(exported.not_stored, "the wrapping of maps that mirror, or clamp one axis");
    }
    if (texture.strength != 1) options += fmt::format(" -bm {}", float(texture.strength));
    return options;
}

// A map that is multiplied by black shows nothing, and readers would take that black for a colour that it replaces.
std::vector<const char*> map_keywords(const Material& material, Slot slot, const MtlImage& image) {
    if (slot == Slot::normal) return {"map_Bump"};
    std::vector<const char*> keywords;
    if (slot == Slot::emissive && material.emissive != Vec3(0)) keywords.push_back("map_Ke");
    if (slot != Slot::base_color) return keywords;
    if (Vec3(material.base_color) != Vec3(0)) keywords.push_back("map_Kd");
    if (material.alpha_mode != AlphaMode::opaque && image.may_be_clear && mtl_opacity(material) > 0) {
        keywords.push_back("map_d");
    }
    return keywords;
}

void note_map_losses(const Texture& texture, Exported& exported) {
    if (texture.slot != Slot::base_color && texture.slot != Slot::normal && texture.slot != Slot::emissive) {
        note_once(exported.not_stored, "uses of textures other than colour, normal and emissive maps");
    }
    if (texture.mag_filter == Texture::nearest) note_once(exported.not_stored, "the filters of maps");
    GltfJson extensions = parse_stored_object(texture.gltf);
    if (extensions.size() > size_t(extensions.contains("KHR_texture_transform"))) {
        note_once(exported.not_stored, "the extras and extensions of textures");
    }
}

}  // namespace

// The first map, in the order of slots, decides what the UVs are.
MtlMaps write_mtl_maps(const Material& material, const std::vector<MtlImage>& images, Exported& exported) {
    std::vector<Texture> textures = material.textures;
    std::ranges::stable_sort(textures, {}, &Texture::slot);
    MtlMaps maps;
    for (const Texture& texture : textures) {
        if (texture.image < 0 || images[texture.image].reference.empty()) continue;
        note_map_losses(texture, exported);
        const MtlImage& image = images[texture.image];
        const std::vector<const char*> keywords = map_keywords(material, texture.slot, image);
        if (keywords.empty()) continue;
        const UvMapping mapping = uv_mapping_of(texture);
        if (maps.statements.empty()) maps.baked = mapping.rotation != 0 ? mapping : UvMapping{mapping.set};
        const bool is_baked = mapping == maps.baked;
        if (!is_baked && (mapping.rotation != 0 || maps.baked != UvMapping{mapping.set})) {
            note_once(exported.not_stored, "maps with another turn or UV set than their material's first");
            continue;
        }
        const std::string options = map_options(texture, is_baked ? UvMapping() : mapping, exported);
        for (const char* keyword : keywords)
            maps.statements += fmt::format("{}{} {}\n", keyword, options, image.reference);
    }
    return maps;
}

double mtl_opacity(const Material& material) {
    if (material.alpha_mode == AlphaMode::blend) return material.base_color.a;
    return material.alpha_mode == AlphaMode::opaque || material.base_color.a >= material.alpha_cutoff ? 1 : 0;
}

}  // namespace packer
