// One mesh with fewer triangles, at the least error that each number allows.
#pragma once

#include "lib/scene/numbering.h"
#include "lib/scene/scene.h"

namespace packer {

struct MeshToThin {
    Primitive joined;  // from join_polygons, without stitches
    Numbering points;  // of its vertices
    std::vector<Instance> instances;
    std::vector<uint32_t> fixed_points;
};

struct Thinned {
    Primitive joined;
    double error = 0;  // in the mesh's units
};

// Up to `count` results, each with about `share` of the triangles of the one before, or as few as keep the shape. They
// end before the first that has `fullest` of them.
struct ThinningSteps {
    int count;
    double share, fullest;
};

// The first result comes after a mesh of `drawn` triangles.
std::vector<Thinned> thin_mesh(const Scene& scene, const MeshToThin& mesh, const ThinningSteps& steps, size_t drawn);

}  // namespace packer
