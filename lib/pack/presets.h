// `packer mesh`, `packer anim` and the seeds of recipes: one scene through the driver, with some of it left out.
#pragma once

#include "lib/anim/shell_limits.h"
#include "lib/measure/clip_error.h"
#include "lib/measure/mesh_check.h"
#include "lib/pack/images.h"
#include "lib/pack/options.h"
#include "lib/recipe/compile.h"

namespace packer {

struct CompressedMesh {
    Bytes bytes;
    MeshReport report;
    ReductionReport reductions;
    std::vector<std::string> not_stored;
    ImageReport images;
};

// Geometry, with the nodes, skins and materials that it hangs on. Throws an Error if the source has no faces, or a
// precision cannot be reached.
CompressedMesh compress_mesh(Scene source, const MeshOptions& options, const Encoding& encoding,
                             const Reductions& reductions = {}, const ImageOptions& images = {},
                             const std::optional<ImageFolder>& folder = {});

// The same for a scene of one mesh, as an item for a recipe to hold.
PackedSeed compress_seed(Scene source, const MeshOptions& options, const Encoding& encoding);

struct AnimReport {
    size_t clip_count = 0;
    double joint_seconds = 0;  // over all clips, the nodes that the source animates times the duration
    double error_asked = 0;    // in the file's units
    double weight_error_asked = 0;
    ClipError reached;  // over all clips, of what the runtime's sampler returns
    std::vector<std::string> not_stored;
};

struct PackedAnim {
    Bytes bytes;
    AnimReport report;
};

// Nodes and clips. Throws an Error if there are no clips, or the error cannot be reached.
PackedAnim compress_anim(Scene source, const AnimOptions& options, const Encoding& encoding);

// For `packer compare`: a scene's positions, nodes and geometry caches, as `packer pack` stores them within `error`.
// Caches that `were_morphs` hold it between their frames too.
Bytes compress_cache(Scene source, double error, bool were_morphs, const Encoding& encoding);

}  // namespace packer
