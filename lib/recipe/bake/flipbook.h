// A moving mesh as morph targets, and the channels that play them.
#pragma once

#include "lib/recipe/bake/kinds.h"

namespace packer::baking {

constexpr double frame_rate = 24;

// Three numbers for each vertex's position, and then three for each vertex's normal.
using Frame = std::vector<float>;
using Offsets = std::vector<double>;  // likewise, from the mesh at rest

// What one clip plays.
struct Take {
    size_t clip;
    std::vector<double> times;
    std::vector<std::vector<double>> weights;  // at each time, of the first targets; the others have none
};

inline size_t frame_size(const pk_recipe& recipe) { return size_t{6} * recipe.vertex_count; }
inline float* normals_in(Frame& frame) { return frame.data() + frame.size() / 2; }

size_t most_targets(const pk_recipe& recipe);

Offsets offsets_of(const Frame& frame, const Mesh& mesh);

void add_target(const Offsets& offsets, Mesh& mesh);

// Makes the frame a target of its own, which the take's next key shows alone.
void add_frame(const Frame& frame, Mesh& mesh, Take& take);

// Gives the take's clip a channel for each node that shows the mesh, which must have all its targets by now.
void add_channels(const Take& take, int mesh, Scene& scene);

}  // namespace packer::baking
