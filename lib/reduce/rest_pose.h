// A skeleton at rest, and how its clips depart from that.
#pragma once

#include "lib/scene/scene.h"

namespace packer {

// A rest pose with no zero scale. Its world matrices scale all axes alike, so they keep angles.
struct RestPose {
    std::vector<Transform> local;
    std::vector<Mat4> world;

    Mat4 world_of(int node) const { return node < 0 ? Mat4(1) : world[node]; }
};

RestPose rest_pose_of(const std::vector<Node>& nodes);

inline Vec3 without_zeros(const Vec3& scale) { return glm::mix(scale, Vec3(1), glm::equal(scale, Vec3(0))); }

// The rotation, perhaps with a mirror, of a matrix that keeps angles.
inline Mat3 axes_of(const Mat4& matrix) { return Mat3(matrix) / glm::length(matrix[0]); }

// From 0 to pi; 0 if either is zero.
double angle_between(const Vec3& a, const Vec3& b);

// Whether a channel does more than repeat a node's rest transform.
bool leaves_rest(const Channel& channel, const Transform& rest);

// What the clips do with a node.
struct NodeUse {
    bool keyed = false, moves = false, slides = false, grows = false;
    bool has_no_place = false;  // it rests at the origin and starts elsewhere, as the hips of motion capture do
};

std::vector<NodeUse> uses_of_nodes(const Scene& scene);

}  // namespace packer
