#pragma once

#include <optional>
#include <set>
#include <string>

#include "lib/base/files.h"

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

// Names the files that go beside a model. Each starts with the model's name, so that models can share a folder. No name
// leads out of the folder, needs quoting in an OBJ, or equals another on a disk that ignores case.
class SidecarNames {
public:
    explicit SidecarNames(const Path& model);

    // `wish` is any text, or none.
    Path take(const std::string& wish, std::string_view extension);

private:
    Path folder_;
    std::string stem_;
    std::set<std::string> taken_;
};

}  // namespace packer
