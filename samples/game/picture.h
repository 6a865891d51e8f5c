// The pixels of a pk_image. A game needs only the branch for the format that it packs with.
#pragma once

#include <packer.h>

#include <filesystem>
#include <vector>

struct Picture {
    int width = 0, height = 0;
    std::vector<uint8_t> rgba;
};

// Each of the scene's images; one without a file or a recipe has no pixels. Those that are stored apart are read from
// `folder`, that of the .pk file. Throws if one cannot be decoded.
std::vector<Picture> decode_pictures(const pk_file& file, const pk_scene& scene, const std::filesystem::path& folder);
