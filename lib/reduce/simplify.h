// --simplify and --lods.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// What was made of the meshes. Triangles are those that the scene shows.
struct Coarsening {
    size_t triangles_before = 0, triangles = 0;
    double error = 0;                   // no point of a surface moves further, in world space and in any pose
    std::vector<std::string> left_out;  // the meshes that cannot come near their share
};

std::vector<size_t> triangles_of_meshes(const Scene& scene);

// Keeps about `share` of each mesh's triangles, or as few as keep its shape. Borders that meet other parts stay as they
// are, and so do all if `locks_borders`.
Coarsening simplify_meshes(Scene& scene, double share, bool locks_borders);

// Adds up to `count` levels of each mesh, each with about half the triangles of the last, as meshes NAME_LOD1 and so on
// that no node shows. Returns them in order, as far as the first that no mesh has. `drawn` has the triangles that each
// mesh will have in the file.
std::vector<Coarsening> add_levels(Scene& scene, int count, bool locks_borders, std::span<const size_t> drawn);

}  // namespace packer
