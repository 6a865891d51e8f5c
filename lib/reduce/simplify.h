// --simplify and --lods.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// What was made of the meshes. Triangles are those that the scene shows.
struct Coarsening {
    size_t triangles_before = 0, triangles = 0;
    double error = 0;                   // no point of a surface moves further, in world space and in any pose
    std::vector<std::string> left_out;  // of a level, the meshes whose levels end before it
};

// Keeps about `share` of each mesh's triangles, or as few as keep its shape. Open borders that meet others stay as they
// are, and so do all if `locks_borders`.
Coarsening simplify_meshes(Scene& scene, double share, bool locks_borders);

// Adds up to `count` levels of each mesh, each with about half the triangles of the last, as meshes NAME_LOD1 and so on
// that no node shows. Returns them in order, as far as the first that no mesh has.
std::vector<Coarsening> add_levels(Scene& scene, int count, bool locks_borders);

}  // namespace packer
