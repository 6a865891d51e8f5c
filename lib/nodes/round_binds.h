#pragma once

#include "lib/scene/scene.h"

namespace packer {

// Grows each joint's box around the vertices that it moves, under any morph targets.
void add_skinned_vertices(const Primitive& primitive, std::vector<Box>& boxes);

// For each skin and each of its joints, a box around the vertices that the joint moves, in bind space.
std::vector<std::vector<Box>> skinned_boxes(const Scene& scene);

// The farthest from the origin that a matrix puts any point of a box.
double farthest_image(const Mat4& matrix, const Box& box);

// How far all morph targets together can move a vertex.
double morph_reach(const Primitive& primitive, size_t vertex);

// Makes the inverse bind matrices of a scene with rounded nodes cheap. Where a skin was bound in the rest pose, they
// come to follow from the rounded one if that moves no vertex by more than `derived_tolerance`. Otherwise they are
// rounded within `tolerance`. `stretches` has the most that each node's world matrix ever lengthens anything.
void round_binds(Scene& scene, const std::vector<Mat4>& source_world, const std::vector<double>& stretches,
                 double tolerance, double derived_tolerance);

}  // namespace packer
