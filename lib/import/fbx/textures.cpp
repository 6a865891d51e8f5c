#include "lib/import/fbx/textures.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <set>

#include "lib/import/common/json.h"
#include "lib/import/common/mtl.h"

namespace packer::fbx {
namespace {

// As a texture or a video names its file, with the relative path first.
std::vector<std::string> paths_of(const Object& object) {
    std::vector<std::string> paths;
    for (const char* name : {"RelativeFilename", "FileName", "Filename"}) {
        if (std::string path = object.record[name].text(); !path.empty()) paths.push_back(std::move(path));
    }
    return paths;
}

std::vector<std::string> paths_with_video(const Object& texture) {
    std::vector<std::string> paths = paths_of(texture);
    if (const Object* video = texture.first_part("Video"))
        std::ranges::move(paths_of(*video), std::back_inserter(paths));
    return paths;
}

bool has_content(const Object& video) { return !video.record["Content"].word().empty(); }

std::string stem_of(std::string_view path) { return path_in_model(path).stem().string(); }

// FBX scales UVs whose v points up, turns them and moves them, the first two about pivots of their own. Blender has the
// angle in radians, and the other way round.
std::string transform_of(const Properties& texture, const Shader& shader, Tool tool) {
    const double written = texture.vector("Rotation").z,
                 angle = tool == Tool::blender ? -written : glm::radians(written);
    const Vec3 scaling = texture.vector("Scaling", Vec3(1)), pivot = texture.vector("TextureRotationPivot");
    const Vec3 scaled_origin = (1.0 - scaling) * texture.vector("TextureScalingPivot");
    const Vec3 origin = pivot + glm::angleAxis(angle, Vec3(0, 0, 1)) * (scaled_origin - pivot);
    const Vec2 scale = Vec2(scaling) * shader.uv_scale,
               shift = Vec2(origin + texture.vector("Translation")) + shader.uv_offset;
    if (!std::isfinite(scale.x + scale.y + shift.x + shift.y)) return "";
    if (angle == 0) return texture_transform(shift, scale);
    const nlohmann::json transform = {
        {"offset", {shift.x - std::sin(angle) * scale.y, 1 - shift.y - std::cos(angle) * scale.y}},
        {"rotation", angle},
        {"scale", {scale.x, scale.y}}};
    return stored_members({{"KHR_texture_transform", transform}});
}

}  // namespace

TextureReader::TextureReader(const Document& document, Scene& scene) : document_(document), scene_(scene) {
    for (const Object& object : document.objects()) {
        if (object.kind() != "Video" || !has_content(object)) continue;
        for (const std::string& path : paths_of(object)) embedded_.try_emplace(path, &object);
    }
}

// Layered textures and the nodes of a shader graph have their images further down. The nearest stands for them.
const Object* TextureReader::find_file_texture(const Object& map) {
    const auto [known, added] = file_textures_.try_emplace(&map);
    if (!added) return known->second;
    std::vector<const Object*> queue = {&map};
    std::set<const Object*> seen = {&map};
    size_t files = 0;
    for (size_t next = 0; next < queue.size(); next++) {
        const Object* video = queue[next]->first_part("Video");
        if (!paths_with_video(*queue[next]).empty() || (video && has_content(*video))) {
            if (files++ == 0) known->second = queue[next];
        }
        for (const auto& [part, property] : queue[next]->parts) {
            if (part->kind().ends_with("Texture") && seen.insert(part).second) queue.push_back(part);
        }
    }
    // 3ds Max wraps each file in a node that only names its use.
    if (files != 1 || queue.size() > 2)
        document_.source().not_stored("layered and procedural textures, but for one image of each");
    return known->second;
}

int TextureReader::image_of(const Object& texture) {
    Source& source = document_.source();
    const std::vector<std::string> paths = paths_with_video(texture);
    const Object* video = texture.first_part("Video");
    for (const std::string& path : paths) {
        if ((!video || !has_content(*video)) && embedded_.contains(path)) video = embedded_[path];
    }
    if (!video || !has_content(*video)) {
        const auto found = std::ranges::find_if(
            paths, [&](const std::string& path) { return !source.is_missing(path, source.path()); });
        return source.add_image(scene_, found == paths.end() ? paths.front() : *found, source.path());
    }
    const auto [place, added] = embedded_images_.try_emplace(video, int(scene_.images.size()));
    if (added)
        scene_.images.push_back(
            {paths.empty() ? video->name : stem_of(paths.front()), video->record["Content"].embedded_file()});
    return place->second;
}

std::optional<NamedTexture> TextureReader::read(const Object* map, Slot slot, const Shader& shader) {
    const Object* texture = map ? find_file_texture(*map) : nullptr;
    if (!texture) return std::nullopt;
    const Properties& properties = texture->properties;
    const auto wrap = [&](const char* name) {
        return properties.integer(name) == 1 ? Texture::clamp_to_edge : Texture::repeat;
    };
    if (properties.integer("UVSwap") != 0) document_.source().not_stored("the swapping of a texture's u and v");
    const std::string uv_name = properties.text("UVSet");
    return NamedTexture{{.slot = slot,
                         .image = image_of(*texture),
                         .wrap_s = wrap("WrapModeU"),
                         .wrap_t = wrap("WrapModeV"),
                         .gltf = transform_of(properties, shader, document_.tool())},
                        uv_name == "default" ? "" : uv_name};
}

}  // namespace packer::fbx
