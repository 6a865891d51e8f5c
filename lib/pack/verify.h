// Measures a packed file, as the shipped runtime decodes it, against what it was made from.
#pragma once

#include "lib/decode/loaded_file.h"
#include "lib/pack/assemble.h"

namespace packer {

// Lengths are in the asset's units. With weights, they are those of the item that came nearest to its limit.
struct AssetResult {
    Path path;
    std::optional<double> unit;
    double error_asked = 0, error_reached = 0;
    size_t triangles = 0, clips = 0;
    Shares shares;

    double share_reached() const { return error_asked > 0 ? error_reached / error_asked : 0; }
};

// One asset, from its source to its place in the decoded file.
struct Verification {
    const Asset& asset;
    const Division& division;
    const Assembly& assembly;
    const Placement& placement;
    const LoadedFile& file;
    const Scene& decoded;  // all of the file
};

// `error` is the bound on posed vertices, if there is one. Where it is broken, this tightens the cause.
AssetResult verify(const Verification& subject, std::optional<double> error, Tightening& tightening);

}  // namespace packer
