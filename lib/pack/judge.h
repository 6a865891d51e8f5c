// Holds what the verifier measured to what was asked.
#pragma once

#include "lib/pack/assemble.h"

namespace packer {

// Lengths are in the asset's units. With weights, they are those of the item that came nearest to its limit.
struct AssetResult {
    Path path;
    std::optional<double> unit;
    double error_asked = 0, error_reached = 0;
    size_t triangles = 0, clips = 0;
    Shares shares;
    MeshReport meshes;
    ClipError joints;  // over all clips, at the shells

    double share_reached() const { return error_asked > 0 ? error_reached / error_asked : 0; }
};

// `error` is the bound on posed vertices, if there is one. Where it is broken, this tightens the cause.
AssetResult judge(const Asset& asset, const Division& division, const Measurement& measured,
                  std::optional<double> error, Tightening& tightening);

}  // namespace packer
