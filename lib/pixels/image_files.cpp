#include "lib/pixels/image_files.h"

#include <stb/stb_image.h>

#include <algorithm>
#include <climits>
#include <memory>

#include "formats/codec/image_format.h"
#include "lib/base/error.h"
#include "lib/pixels/codecs.h"

namespace packer {
namespace {

// The long tail of formats.
ImageSize other_size(ByteView file) {
    ImageSize size;
    if (file.size() > INT_MAX ||
        !stbi_info_from_memory(file.data(), int(file.size()), &size.width, &size.height, nullptr))
        throw Error("its format is unknown");
    size.height = std::abs(size.height);  // a BMP's is negative if its rows start at the top
    return size;
}

// stb does not notice the end of a TGA, BMP or GIF, so this does.
struct OtherFile {
    ByteView rest;
    const char* buffer = nullptr;  // stb's own, which it fills with whatever is left
    bool is_cut = false;

    ByteView take(int count) {
        const ByteView taken = rest.first(std::min(size_t(count), rest.size()));
        rest = rest.subspan(taken.size());
        return taken;
    }

    int read(char* bytes, int count) {
        if (!buffer) buffer = bytes;
        const ByteView taken = take(count);
        is_cut |= bytes == buffer ? taken.empty() : taken.size() < size_t(count);
        std::ranges::copy(taken, bytes);
        return int(taken.size());
    }
};

Pixels decode_other(ByteView file) {
    const stbi_io_callbacks callbacks = {
        [](void* other, char* bytes, int count) { return static_cast<OtherFile*>(other)->read(bytes, count); },
        [](void* other, int count) { static_cast<OtherFile*>(other)->take(count); },
        [](void* other) { return int(static_cast<OtherFile*>(other)->rest.empty()); }};
    OtherFile other{file};
    ImageSize size;
    int channels = 0;
    const std::unique_ptr<uint8_t, void (*)(void*)> values(
        stbi_load_from_callbacks(&callbacks, &other, &size.width, &size.height, &channels, 4), stbi_image_free);
    if (!values || other.is_cut) throw Error("it is damaged");
    return pixels_of({values.get(), 4 * size.area()}, size, 4);
}

struct ImageReader {
    ImageSize (*size)(ByteView);
    Pixels (*decode)(ByteView);
};

ImageReader reader_of(ByteView file) {
    switch (image_type(file).format) {
        case PK_PNG: return {png_size, decode_png};
        case PK_JPEG: return {jpeg_size, decode_jpeg};
        case PK_WEBP: return {webp_size, decode_webp};
        case PK_AVIF: return {avif_size, decode_avif};
        case PK_TEXELS: return {texels_size, decode_texels};
        default: return {other_size, decode_other};
    }
}

}  // namespace

ImageType image_type(pk_image_format format) {
    switch (format) {
        case PK_PNG: return {format, "png", ".png"};
        case PK_JPEG: return {format, "jpeg", ".jpg"};
        case PK_WEBP: return {format, "webp", ".webp"};
        case PK_AVIF: return {format, "avif", ".avif"};
        case PK_TEXELS: return {format, "texels", ".texels"};
        case PK_KTX2: return {format, "ktx2", ".ktx2"};
        case PK_NO_FILE: return {format, "none", ".image"};
        default: return {PK_OTHER_FORMAT, "other", ".image"};
    }
}

ImageType image_type(ByteView file) {
    const std::string_view start = text_of(file);
    if (start.starts_with("DDS ")) return {PK_OTHER_FORMAT, "dds", ".dds"};
    if (start.starts_with("II*") || start.starts_with(std::string_view("MM\0*", 4)))
        return {PK_OTHER_FORMAT, "tiff", ".tif"};
    return image_type(pk::image_format_of(file.data(), file.size()));
}

std::optional<ImageSize> image_size(ByteView file) {
    try {
        const ImageSize size = reader_of(file).size(file);
        return size.width > 0 && size.height > 0 ? std::optional(size) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::optional<Pixels> decode_image(ByteView file) {
    const std::optional<ImageSize> size = image_size(file);
    if (!size || size->area() > most_pixels) return std::nullopt;
    try {
        return reader_of(file).decode(file);
    } catch (const Error&) {
        return std::nullopt;
    }
}

Bytes encode_png(ByteView values, int width, int height, int channels) {
    return encode_png(pixels_of(values, {width, height}, channels), {});
}

std::optional<Bytes> convert_to_png(ByteView file) {
    const std::optional<Pixels> pixels = decode_image(file);
    return pixels ? std::optional(encode_png(*pixels, {})) : std::nullopt;
}

Bytes widely_readable(const Bytes& file) {
    const pk_image_format format = image_type(file).format;
    return format == PK_PNG || format == PK_JPEG ? file : convert_to_png(file).value_or(file);
}

}  // namespace packer
