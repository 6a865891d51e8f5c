#include "lib/export/mtl.h"

#include <fmt/format.h>

#include "lib/base/error.h"
#include "lib/base/notes.h"
#include "lib/export/sidecar_names.h"
#include "lib/export/stored_json.h"
#include "lib/export/writers.h"
#include "lib/pixels/image_files.h"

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

// An image that cannot be read may have clear pixels too.
bool may_have_clear_pixels(const Image& image) {
    try {
        const std::optional<Pixels> pixels = decode_image(image.data);
        return !pixels || has_transparency(*pixels);
    } catch (const MissingLibrary&) {
        return true;
    }
}

// The colour maps whose alpha is not ignored.
std::set<int> images_with_opacity(const Scene& scene) {
    std::set<int> images;
    for (const Material& material : scene.materials) {
        for (const Texture& texture : material.textures) {
            if (texture.slot == Slot::base_color && material.alpha_mode != AlphaMode::opaque)
                images.insert(texture.image);
        }
    }
    return images;
}

std::string add_obj_image(const Image& image, SidecarNames& sidecars, Exported& exported) {
    if (image.data.empty()) return obj_name(image.uri);
    const Bytes data = widely_readable(image.data);
    const Path path = sidecars.take(image.name, image_type(data).extension);
    exported.files.push_back({path, data});
    return path.filename().string();
}

std::vector<MtlImage> add_obj_images(const Scene& scene, SidecarNames& sidecars, Exported& exported) {
    const std::set<int> with_opacity = images_with_opacity(scene);
    std::vector<MtlImage> images;
    for (const Image& image : scene.images) {
        const bool may_be_clear = with_opacity.contains(int(images.size())) && may_have_clear_pixels(image);
        images.push_back({add_obj_image(image, sidecars, exported), may_be_clear});
    }
    return images;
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

std::string value_statements(const Material& material) {
    const glm::vec3 color(material.base_color), emissive(material.emissive);
    const double shininess = 1000 * (1 - material.roughness) * (1 - material.roughness);  // as Blender has it
    return fmt::format("Kd {} {} {}\nKe {} {} {}\nd {}\nNs {:.5g}\nPr {}\nPm {}\n", color.r, color.g, color.b,
                       emissive.r, emissive.g, emissive.b, float(mtl_opacity(material)), shininess,
                       float(material.roughness), float(material.metallic));
}

void note_material_losses(const Material& material, std::vector<std::string>& not_stored) {
    const GltfJson extras = parse_stored_object(material.extras);
    if (!material.extras.empty() && !(extras.size() == 1 && extras.contains("mtl"))) note_once(not_stored, "extras");
    if (!material.gltf.empty()) note_once(not_stored, "material extensions");
    if (material.alpha_mode == AlphaMode::mask) note_once(not_stored, "the cutoff of cutouts, which now blend");
    if (material.double_sided) note_once(not_stored, "which materials are double-sided");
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
    const std::vector<MtlImage> images = add_obj_images(scene, sidecars, exported);
    if (scene.materials.empty()) return {};
    const Path file = sidecars.take("", ".mtl");
    MaterialLibrary library{file.filename().string(), distinct_material_names(scene.materials)};
    std::string text;
    for (size_t index = 0; index < scene.materials.size(); index++) {
        const Material& material = scene.materials[index];
        const MtlMaps maps = write_mtl_maps(material, images, exported);
        text += fmt::format("newmtl {}\n{}{}{}\n", library.names[index], value_statements(material),
                            carried_statements(material), maps.statements);
        library.uv_mappings.push_back(maps.baked);
        note_material_losses(material, exported.not_stored);
    }
    exported.files.push_back({file, Bytes(text.begin(), text.end())});
    return library;
}

}  // namespace packer
