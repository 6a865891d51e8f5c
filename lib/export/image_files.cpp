#include "lib/export/image_files.h"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cctype>
#include <climits>
#include <memory>

#include "lib/base/error.h"
#include "lib/base/text.h"

namespace packer {
namespace {

constexpr int64_t max_decoded_pixels = int64_t(8192) * 8192;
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

}  // namespace

ImageType image_type(ByteView file) {
    const std::string_view start = text_of(file);
    if (start.starts_with("\x89PNG")) return {".png", "image/png", ""};
    if (start.starts_with("\xff\xd8\xff")) return {".jpg", "image/jpeg", ""};
    if (start.starts_with("RIFF") && start.find("WEBP") == 8) return {".webp", "image/webp", "EXT_texture_webp"};
    if (start.starts_with("\xabKTX 20")) return {".ktx2", "image/ktx2", "KHR_texture_basisu"};
    if (start.starts_with("DDS ")) return {".dds", "", ""};
    if (start.starts_with("II*") || start.starts_with(std::string_view("MM\0*", 4))) return {".tif", "", ""};
    return {".image", "", ""};
}

Bytes encode_png(ByteView pixels, int width, int height, int channels) {
    Bytes png;
    const auto receive = [](void* bytes, void* data, int size) {
        append(*static_cast<Bytes*>(bytes), {static_cast<const uint8_t*>(data), size_t(size)});
    };
    if (!stbi_write_png_to_func(receive, &png, width, height, channels, pixels.data(), 0)) {
        throw Error("there is not enough memory for a PNG");
    }
    return png;
}

std::optional<Pixels> decode_image(ByteView file) {
    int width = 0, height = 0, channels = 0;
    if (file.size() > INT_MAX || !stbi_info_from_memory(file.data(), int(file.size()), &width, &height, &channels) ||
        std::abs(int64_t(width) * height) > max_decoded_pixels) {
        return std::nullopt;
    }
    const std::unique_ptr<uint8_t, void (*)(void*)> pixels(
        stbi_load_from_memory(file.data(), int(file.size()), &width, &height, &channels, 4), stbi_image_free);
    if (!pixels) return std::nullopt;
    return Pixels{width, height, Bytes(pixels.get(), pixels.get() + size_t(width) * height * 4)};
}

std::optional<Bytes> convert_to_png(ByteView file) {
    const std::optional<Pixels> pixels = decode_image(file);
    if (!pixels) return std::nullopt;
    return encode_png(pixels->rgba, pixels->width, pixels->height, 4);
}

SidecarNames::SidecarNames(const Path& model)
    : folder_(model.parent_path()), stem_(safe_name_piece(model.stem().string())) {}

Path SidecarNames::take(const std::string& wish, std::string_view extension) {
    const std::string piece = safe_name_piece(Path(wish).stem().string());
    const std::string stem = piece.empty() ? stem_ : stem_ + "_" + piece;
    std::string name = stem + std::string(extension);
    for (int twin = 2; !taken_.insert(lower_case(name)).second; twin++) {
        name = stem + "_" + std::to_string(twin) + std::string(extension);
    }
    return folder_ / name;
}

}  // namespace packer
