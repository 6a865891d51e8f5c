#include "lib/scene/image_files.h"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <climits>
#include <memory>

#include "lib/base/error.h"

namespace packer {
namespace {

constexpr int64_t max_decoded_pixels = int64_t(8192) * 8192;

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

}  // namespace packer
