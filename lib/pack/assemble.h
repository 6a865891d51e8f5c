// Encodes assets whose errors are divided, and puts them into one file.
#pragma once

#include "lib/measure/verify.h"
#include "lib/mesh/plan_meshes.h"
#include "lib/pack/divide.h"
#include "lib/pack/gather.h"

namespace packer {

// Where an asset is in the file.
struct Placement {
    MeshPlan meshes;  // for a recipe, only its scene
    AssetOffsets offsets;
};

struct Assembly {
    Scene scene;
    std::vector<Item> items;
    std::vector<Placement> placements;  // for each asset
    std::vector<Node> source_nodes;     // bare, as the file numbers them, and not rounded
};

// An asset's nodes and meshes, encoded.
MeshPlan plan_geometry(const Asset& asset, const MeshOptions& options, const Encoding& encoding);

// Encodes the clips too. `geometry` and `divisions` have one for each asset.
Assembly assemble(const Production& production, std::vector<MeshPlan> geometry, const std::vector<Division>& divisions,
                  const Encoding& encoding);

// An asset's clips on all the file's nodes, and limits on its own nodes renumbered to match.
Scene clips_in_file(const Asset& asset, const Assembly& assembly, const Placement& placement);
ClipLimits limits_in_file(ClipLimits limits, const Placement& placement);

}  // namespace packer
