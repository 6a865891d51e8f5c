// The first half of the encoder: all that decides which values are stored, and nothing of how.
#pragma once

#include "lib/mesh/prepare/lattice.h"

namespace packer {

struct SnappedFamily {
    Family family;
    Lattice lattice;
    MeshOptions options;  // with the normals' error that the instances leave
};

// Its families point into its selection's meshes, so it can be moved but not copied.
struct SnappedScene {
    Selection selection;  // with its nodes rounded
    Shapes shapes;
    std::vector<SnappedFamily> families;
};

SnappedScene snap_scene(Scene source, const MeshOptions& options, const pk::Stages& allowed);

// The source with the values that plan_meshes rounds it to: the same nodes, meshes, vertices and clips in the same
// order, less the attributes that are not kept. It makes none of the costly searches, so a copy or a mirror image that
// they find may end at another point within the same error. It needs `nodes` to be kept.
Scene snap_meshes(const Scene& source, const MeshOptions& options);

}  // namespace packer
