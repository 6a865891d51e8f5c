#pragma once

#include <optional>
#include <string_view>

#include "lib/base/bytes.h"

namespace packer {

struct ImageType {
    std::string_view extension;       // with its dot
    std::string_view media_type;      // empty if glTF cannot hold it
    std::string_view gltf_extension;  // what glTF needs to hold it, if anything
};

// Tells the type by the first bytes.
ImageType image_type(ByteView file);

struct Pixels {
    int width = 0, height = 0;
    Bytes rgba;  // rows from the top
};

// Reads a PNG, JPEG, TGA, BMP, GIF or the like; nothing if it cannot.
std::optional<Pixels> decode_image(ByteView file);

// Rows from the top, of `channels` bytes a pixel: grey, grey and alpha, RGB or RGBA.
Bytes encode_png(ByteView pixels, int width, int height, int channels);

// Any image that decode_image reads.
std::optional<Bytes> convert_to_png(ByteView file);

}  // namespace packer
