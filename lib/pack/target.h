// What an asset is held to, from its own options and a budget's error.
#pragma once

#include "lib/pack/asset.h"

namespace packer {

struct Target {
    enum class Origin { user, budget, by_default };

    // The bound on posed vertices, or without any on joints, in the asset's units. If there is none, meshes keep to
    // their own options and clips to their default.
    std::optional<double> error;
    Origin origin = Origin::by_default;
    double taken_by_bones = 0;  // what the joints of --bones are taken to add to that

    // The asset's options, with all that a budget has loosened.
    MeshOptions mesh;
    AnimOptions anim;
};

// `budget_error` is in metres, or in the asset's own units if those are unknown.
Target target_of(const Asset& asset, std::optional<double> budget_error);

// Whether a budget may change it.
bool follows_budget(const Asset& asset);

}  // namespace packer
