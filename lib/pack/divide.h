// One error for an asset, divided among its nodes, positions, skin weights and curves.
#pragma once

#include "lib/pack/shares.h"
#include "lib/pack/target.h"

namespace packer {

// What earlier encodings have shown to be needed.
struct Corrections {
    std::vector<double> of_meshes, of_clips;  // factors on what their encoders aim at
    double of_caches = 1;
    double float_room = 0;  // as in MeshOptions, for errors that the user did not name

    explicit Corrections(const Scene& scene) : of_meshes(scene.meshes.size(), 1), of_clips(scene.clips.size(), 1) {}
};

struct Division {
    // What the encoders are given.
    MeshOptions mesh;
    ClipLimits clips;

    // What is promised of clips, before their weights divide it. The promises of meshes at rest are in their trace.
    std::vector<double> posed_errors;  // for each mesh; empty if posed vertices have no bound
    ClipLimits shells;                 // on what no vertex stands for
    double shell_error = 0;            // that of a node which no option names

    Shares shares;
};

// `shares` are chosen if they are needed and missing; they change little with the error.
Division divide_error(const Asset& asset, const Target& target, const Corrections& corrections,
                      std::optional<Shares>& shares, const Encoding& encoding);

}  // namespace packer
