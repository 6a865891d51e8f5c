#include "lib/export/mtl.h"

#include <fmt/format.h>

#include "lib/base/notes.h"
#include "lib/export/gltf_document.h"
#include "lib/export/sidecar_names.h"
#include "lib/export/writers.h"
#include "lib/scene/image_files.h"

namespace packer {
namespace {

// An OBJ finds its materials by name, so each needs one of its own.
std::vector<std::string> distinct_material_names(const std::vector<Material>& materials) {
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const Material& material : materials) {
        std::string name = obj_name(material.name);
        while (name.empty() || !taken.insert(name).second) {
            name = fmt::format("{}_{}", name.empty() ? "material" : name, names.size());
        }
        names.push_back(name);
    }
    return names;
}

// What each image is called in the MTL, or nothing.
std::vector<std::string> add_obj_images(const Scene& scene, SidecarNames& sidecars, Exported& exported) {
    std::vector<std::string> references;
    for (const Image& image : scene.images) {
        if (image.data.empty()) {
            references.push_back(obj_name(image.uri));
            continue;
        }
        const std::optional<Bytes> png =
            image_type(image.data).media_type.empty() ? convert_to_png(image.data) : std::nullopt;
        const Bytes& data = png ? *png : image.data;
        const Path path = sidecars.take(image.name, image_type(data).extension);
        exported.files.push_back({path, data});
        references.push_back(path.filename().string());
    }
    return references;
}

// The importer keeps statements that mean nothing in glTF among the extras. Only those that name no file come back.
std::string carried_statements(const Material& material) {
    GltfJson extras = parse_stored_object(material.extras);
    const GltfJson& carried = extras["mtl"];
    std::string text;
    for (const char* keyword : {"Ka", "Ks", "Ni", "Tf", "illum", "sharpness", "Ps", "Pc", "Pcr", "aniso", "anisor"}) {
        if (!carried.contains(keyword) || !carried[keyword].is_string()) continue;
        text += fmt::format("{} {}\n", keyword, obj_name(carried[keyword].get<std::string>()));
    }
    return text;
}

Vec2 transform_pair(const GltfJson& transform, const char* key, double absent) {
    if (!transform.contains(key)) return Vec2(absent);
    const GltfJson& pair = transform[key];
    const bool is_pair = pair.is_array() && pair.size() == 2 && pair[0].is_number() && pair[1].is_number();
    return is_pair ? Vec2(pair[0].get<double>(), pair[1].get<double>()) : Vec2(absent);
}

std::string map_options(const Texture& texture) {
    constexpr uint32_t clamp_to_edge = 33071;
    GltfJson extensions = parse_stored_object(texture.gltf);
    const GltfJson& transform = extensions["KHR_texture_transform"];
    const Vec2 offset = transform_pair(transform, "offset", 0), scale = transform_pair(transform, "scale", 1);
    std::string options;
    if (offset != Vec2(0) || scale != Vec2(1)) {  // v points up here
        options =
            fmt::format(" -o {:.7g} {:.7g} 0 -s {:.7g} {:.7g} 1", offset.x, 1 - scale.y - offset.y, scale.x, scale.y);
    }
    if (texture.wrap_s == clamp_to_edge && texture.wrap_t == clamp_to_edge) options += " -clamp on";
    if (texture.strength != 1) options += fmt::format(" -bm {}", float(texture.strength));
    return options;
}

std::string mtl_statements(const Material& material, const std::vector<std::string>& images, Exported& exported) {
    const glm::vec4 color(material.base_color);
    const glm::vec3 emissive(material.emissive);
    const double shininess = 1000 * (1 - material.roughness) * (1 - material.roughness);  // as Blender has it
    std::string text = fmt::format("Kd {} {} {}\nKe {} {} {}\nd {}\nNs {:.5g}\nPr {}\nPm {}\n{}", color.r, color.g,
                                   color.b, emissive.r, emissive.g, emissive.b, color.a, shininess,
                                   float(material.roughness), float(material.metallic), carried_statements(material));
    const std::map<Slot, const char*> keywords = {
        {Slot::base_color, "map_Kd"}, {Slot::normal, "map_Bump"}, {Slot::emissive, "map_Ke"}};
    for (const Texture& texture : material.textures) {
        if (texture.image < 0 || images[texture.image].empty()) continue;
        if (keywords.contains(texture.slot)) {
            text += fmt::format("{}{} {}\n", keywords.at(texture.slot), map_options(texture), images[texture.image]);
        } else {
            note_once(exported.not_stored, "uses of textures other than colour, normal and emissive maps");
        }
    }
    if (!material.gltf.empty()) note_once(exported.not_stored, "material extensions");
    return text;
}

}  // namespace

std::string obj_name(std::string name) {
    for (char& letter : name) {
        if (uint8_t(letter) < ' ') letter = '_';
    }
    while (name.ends_with(' ')) name.pop_back();
    if (name.ends_with('\\')) name.back() = '_';
    return name;
}

MaterialLibrary write_mtl(const Scene& scene, const Path& path, Exported& exported) {
    SidecarNames sidecars(path, scene.images);
    const std::vector<std::string> images = add_obj_images(scene, sidecars, exported);
    if (scene.materials.empty()) return {};
    const Path file = sidecars.take("", ".mtl");
    MaterialLibrary library{file.filename().string(), distinct_material_names(scene.materials)};
    std::string text;
    for (size_t index = 0; index < scene.materials.size(); index++) {
        text += fmt::format("newmtl {}\n{}\n", library.names[index],
                            mtl_statements(scene.materials[index], images, exported));
    }
    exported.files.push_back({file, Bytes(text.begin(), text.end())});
    return library;
}

}  // namespace packer
