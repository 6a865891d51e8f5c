#include "lib/pixels/image_files.h"

#include "formats/codec/image_format.h"
#include "lib/base/error.h"
#include "lib/pixels/codecs.h"

namespace packer {
namespace {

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

std::optional<ImageSize> size_in_header(ByteView file) {
    if (file.empty()) return std::nullopt;
    try {
        const ImageSize size = reader_of(file).size(file);
        return size.width > 0 && size.height > 0 ? std::optional(size) : std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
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
        return size_in_header(file);
    } catch (const MissingLibrary&) {
        return std::nullopt;
    }
}

std::optional<Pixels> decode_image(ByteView file) {
    const std::optional<ImageSize> size = size_in_header(file);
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
