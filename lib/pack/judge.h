// Holds what the verifier measured to what was promised.
#pragma once

#include "lib/decode/cache_player.h"
#include "lib/pack/assemble.h"

namespace packer {

// Lengths are in the asset's units. Where items have limits of their own, they are those of the one farthest off.
struct AssetResult {
    Path path;
    std::optional<double> unit;
    double error_asked = 0, error_reached = 0;
    bool holds = true;
    size_t triangles = 0, clips = 0;
    Shares shares;
    MeshReport meshes;  // at rest
    ClipError joints;   // over all clips, at the shells
    std::vector<ListedCache> caches;
    size_t found_joints = 0;
    std::optional<double> bones_error;  // before packing
};

// A broken limit is tightened by as much as it was passed, and a little more, as the next encoding errs differently.
inline double tightening_for(double share) { return 0.95 * std::max(1 / share, 0.1); }

// Where a promise is broken, this corrects the cause.
AssetResult judge(const Asset& asset, const Division& division, const Placement& placement, const Measurement& measured,
                  Corrections& corrections);

}  // namespace packer
