// One error for an asset, divided among its nodes, positions, skin weights and curves.
//
// Each costs bytes in proportion to -log(its error), at a rate of its own, and the errors add. So the total is least
// when each gets a share in proportion to its rate.
#pragma once

#include "lib/measure/clip_limits.h"
#include "lib/pack/asset.h"

namespace packer {

// All that the clip encoder needs of a scene's nodes, without its meshes.
std::vector<Node> bare_nodes(const Scene& scene);

// Of the error of a mesh that clips move. Curves get what these two really leave.
struct Shares {
    double positions = 0, skin_weights = 0;
};

// It prices the curves by a quick encoding of some of the clips. `error` is in the asset's units.
Shares choose_shares(const Asset& asset, double error, const Encoding& encoding);

// Factors on limits that a first encoding was measured to break.
struct Tightening {
    std::vector<double> of_meshes, of_clips;

    explicit Tightening(const Scene& scene) : of_meshes(scene.meshes.size(), 1), of_clips(scene.clips.size(), 1) {}
};

// What the encoders are to be given.
struct Division {
    Scene scene;  // the asset's; its nodes are rounded if `mesh.fixed_nodes` is set
    MeshOptions mesh;
    ClipLimits clips;
    ClipLimits shells;  // those of `clips` that no vertex stands behind
};

// Without an `error`, meshes and clips each keep to their own options.
Division divide_error(const Asset& asset, std::optional<double> error, const Shares& shares,
                      const Tightening& tightening);

}  // namespace packer
