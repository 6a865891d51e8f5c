#pragma once

#include "lib/pack/asset.h"

namespace packer {

// The inputs, read and ready to be encoded at any error.
struct Production {
    std::vector<Asset> assets;                // recipes first
    Scene shared;                             // the materials and images of all
    std::vector<ImageOptions> image_options;  // for each of those images
    std::vector<std::string> input_names;     // by Asset::input; none where they are not to be stored
};

// Throws an Error for a bad input, a glob that matches nothing in any input, or if there is nothing to pack.
// `notes.files` grows even then, so that --watch knows what to wait for.
Production gather(const std::vector<PackInput>& inputs, const Encoding& encoding, PackNotes& notes);

// One asset whose content is only its meshes or only its clips. Nothing of it is renamed or shared.
Production production_of(Asset asset, const Encoding& encoding, PackNotes& notes);

}  // namespace packer
