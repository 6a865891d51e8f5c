// The lattices that positions are stored on. Most meshes get back the grid that they were packed on, and lose nothing.
#pragma once

#include "lib/compress/buffer_writer.h"
#include "lib/compress/glb_scene.h"
#include "lib/compress/told_steps.h"

namespace packer::compress {

struct Lattice {
    double step = 0;  // 0 leaves positions as they are
    Vec3 origin{0};

    // Whether positions are whole numbers, which a node or a skin scales. Otherwise they are floats, the step is a
    // power of two, and the origin is zero.
    bool is_scaled = false;

    std::shared_ptr<const Cells> cells;  // of all the meshes on it
    double share = 0;                    // of a cell's error, how far a vertex may move

    // Where a vertex is, in steps, after `offset`. It is a multiple of the largest power of two that is near enough.
    Vec3 steps_to(const Vec3& position, const Vec3& offset = Vec3(0)) const;
};

// For each mesh, one that moves no vertex by more than `share` of the mesh's error, under any one morph target too.
// Meshes that share a skin or a vertex share a lattice.
std::vector<Lattice> choose_lattices(const Json& json, const Scene& scene, std::span<const MeshSteps> steps,
                                     double share);

// Writes the skins, with the lattices in their bind matrices. Any other mesh on a scaled lattice moves to a new child
// of its node, with its weights and their channels. Returns the node that now shows each node's mesh.
std::vector<size_t> place_lattices(Json& json, const Scene& scene, std::span<const Lattice> lattices,
                                   BufferWriter& writer);

}  // namespace packer::compress
