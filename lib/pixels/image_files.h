// Image files of any format.
#pragma once

#include <optional>
#include <string_view>

#include "lib/pixels/pixels.h"
#include "packer.h"

namespace packer {

// No larger image is decoded.
constexpr size_t most_pixels = size_t{16384} * 8192;

struct ImageType {
    pk_image_format format;
    std::string_view name;       // as --images takes it
    std::string_view extension;  // with its dot
};

ImageType image_type(pk_image_format format);

// Tells the type by the first bytes.
ImageType image_type(ByteView file);

// From the header alone; nothing if that cannot be read.
std::optional<ImageSize> image_size(ByteView file);

// Reads any format that we write, and TGA, BMP, GIF and the like; nothing if the file is damaged, too large or of
// another kind. As glTF has it, colour profiles, gamma and orientation tags are ignored. Throws MissingLibrary if
// another build might read it.
std::optional<Pixels> decode_image(ByteView file);

// Rows from the top, of `channels` bytes a pixel: grey, grey and alpha, RGB or RGBA.
Bytes encode_png(ByteView values, int width, int height, int channels);

// Any image that decode_image reads.
std::optional<Bytes> convert_to_png(ByteView file);

// A PNG, unless the file is one already, is a JPEG, or cannot be read.
Bytes widely_readable(const Bytes& file);

}  // namespace packer
