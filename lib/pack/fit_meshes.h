// Skins, morph weights and clips magnify the errors of positions, and add those of skin weights. This rounds the meshes
// without coding them, looks at them posed, and makes both finer until they fit.
#pragma once

#include "lib/mesh/prepare/options.h"
#include "lib/scene/scene.h"

namespace packer {

// Shares of a mesh's errors.
struct MeshRoom {
    double positions = 1;  // for rounding its positions
    double all = 1;        // with its skin weights and nodes

    std::optional<double> error_in_clips;  // the length that they are shares of there, if clips bound it
    double growth = 1;                     // as in Extents
};

// Sets the options' position aims, and adds skin bits. Returns for each mesh the farthest that a vertex is then off.
std::vector<double> fit_meshes(const Scene& scene, std::vector<MeshRoom> rooms, MeshOptions& options);

}  // namespace packer
