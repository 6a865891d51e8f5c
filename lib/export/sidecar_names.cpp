#include "lib/export/sidecar_names.h"

#include <cctype>
#include <sstream>

#include "lib/base/text.h"
#include "lib/base/uri.h"
#include "lib/export/stored_json.h"

namespace packer {
namespace {

constexpr size_t max_name_piece = 100;  // two pieces and an extension fit the usual limit of 255 bytes

std::string safe_name_piece(std::string text) {
    if (text.size() > max_name_piece) {
        size_t end = max_name_piece;
        while (end > 0 && (uint8_t(text[end]) & 0xc0) == 0x80) end--;  // not within a UTF-8 sequence
        text.resize(end);
    }
    for (char& letter : text) {
        if (uint8_t(letter) < 128 && !std::isalnum(uint8_t(letter)) && letter != '-') letter = '_';
    }
    if (text.starts_with('-')) text.front() = '_';  // an MTL would take it for an option
    return text;
}

std::set<std::string> uris_in_gltf(ByteView file) {
    const GltfJson json = GltfJson::parse(file.begin(), file.end(), nullptr, false);
    std::set<std::string> uris;
    for (const char* list : {"buffers", "images"}) {
        if (!json.contains(list)) continue;
        for (const GltfJson& entry : json[list]) {
            if (entry.contains("uri") && entry["uri"].is_string()) uris.insert(entry["uri"].get<std::string>());
        }
    }
    return uris;
}

std::set<std::string> uris_in_obj(ByteView file) {
    std::set<std::string> uris;
    std::istringstream lines{std::string(text_of(file))};
    for (std::string line; std::getline(lines, line);) {
        for (const std::string_view start : {"mtllib", obj_image_comment}) {
            if (line.starts_with(start)) uris.insert(percent_encoded(std::string(trimmed(line.substr(start.size())))));
        }
    }
    return uris;
}

// What the model at this path, if there is one, refers to.
std::set<std::string> uris_in(const Path& model) {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(model, ignored)) return {};
    if (extension_of(model) == ".gltf") return uris_in_gltf(read_file(model));
    if (extension_of(model) == ".obj") return uris_in_obj(read_file(model));
    return {};
}

}  // namespace

SidecarNames::SidecarNames(const Path& model, const std::vector<Image>& images)
    : model_(model), replaceable_(uris_in(model)) {
    for (const Image& image : images) {
        if (image.data.empty()) taken_.insert(lower_case(path_in_model(image.uri).lexically_normal().generic_string()));
    }
}

Path SidecarNames::take(const std::string& wish, std::string_view extension) {
    const std::string stem = safe_name_piece(model_.stem().string());
    const std::string piece = safe_name_piece(path_in_model(wish).stem().string());
    return take_like(piece.empty() ? stem : stem + "_" + piece, extension);
}

Path SidecarNames::take_model_name(std::string_view extension) { return take_like(model_.stem().string(), extension); }

Path SidecarNames::take_like(const std::string& stem, std::string_view extension) {
    std::string name = stem + std::string(extension);
    for (int twin = 2; !may_write(name); twin++) name = stem + "_" + std::to_string(twin) + std::string(extension);
    taken_.insert(lower_case(name));
    return model_.parent_path() / name;
}

bool SidecarNames::may_write(const std::string& name) const {
    std::error_code ignored;
    const bool is_there = exists(std::filesystem::symlink_status(model_.parent_path() / name, ignored));
    return !taken_.contains(lower_case(name)) && (!is_there || replaceable_.contains(percent_encoded(name)));
}

}  // namespace packer
