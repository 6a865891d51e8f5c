// The first half of the encoder: all that decides which values are stored, and nothing of how.
#pragma once

#include "lib/mesh/prepare/lattice.h"

namespace packer {

struct SnappedFamily {
    Family family;
    Lattice lattice;
    AttributePrecision precision;  // with the normals' error that the instances leave
    AttributeLimits limits;        // as they are promised
};

// Its families point into its selection's meshes, so it can be moved but not copied.
struct SnappedScene {
    Selection selection;  // with its nodes rounded
    Scene stage;          // its nodes and skins before that, and its meshes without their primitives
    Shapes shapes;
    std::vector<SnappedFamily> families;
};

SnappedScene snap_scene(Scene source, const MeshOptions& options, const pk::Stages& allowed);

}  // namespace packer
