// A tree of joints in world space, at rest and as its clips move it.
#pragma once

#include <algorithm>
#include <span>

#include "lib/reduce/rest_pose.h"

namespace packer::retargeting {

// The axes of a stage, and of a body that stands on it.
constexpr Vec3 leftward(1, 0, 0), upward(0, 1, 0), forward(0, 0, 1);
constexpr Quat no_turn(1, 0, 0, 0);

struct Placement {
    Vec3 position{0};
    Quat rotation = no_turn;
};

using Pose = std::vector<Placement>;  // one for each node

// A mirror is taken out by reversing all three axes, so it cancels between two poses of one joint.
Quat rotation_of(const Mat3& matrix);

// The rotation that makes a node's local matrix with this scale, which keeps its mirrors.
Quat local_rotation(const Mat4& local, const Vec3& scale);

Pose world_pose(const std::vector<Node>& nodes, std::vector<Transform> locals);
Pose turned(Pose pose, const Quat& turn);

// Zero stays zero.
Vec3 direction_of(const Vec3& vector);

// The least rotation from one direction to another. None if either is zero.
Quat swing_between(const Vec3& from, const Vec3& to);

// The rotation about `axis`, of unit length, that takes one vector nearest to another.
Quat twist_between(const Vec3& from, const Vec3& to, const Vec3& axis);

// Of the six along the coordinate axes.
Vec3 nearest_axis(const Vec3& direction);

// A clip, sampled. A time at which it jumps is there twice.
struct Take {
    std::vector<double> times;
    std::vector<std::vector<Placement>> tracks;  // for each node: at each time, or only once if it keeps still

    const Placement& at(int node, size_t frame) const { return tracks[node][std::min(frame, tracks[node].size() - 1)]; }

    // The frames just before and after one, far enough apart that the jitter of motion capture is not taken for speed.
    std::pair<size_t, size_t> frames_around(size_t frame) const;
    Pose pose_at(size_t frame) const;
};

Take take_of(const std::vector<Node>& nodes, const Clip& clip);

// Nodes are depth first, so those at or below one are a range. The node -1 is the world, above them all.
class Skeleton {
public:
    explicit Skeleton(const Scene& of);

    int size() const { return int(scene.nodes.size()); }
    int parent(int node) const { return scene.nodes[node].parent; }
    int end_of(int node) const { return node < 0 ? size() : ends_[node]; }
    bool holds(int top, int node) const { return top <= node && node < end_of(top); }
    int common_ancestor(int a, int b) const;
    std::vector<int> children(int node) const;

    // Down from just below `top` to `node`. Empty unless that is below it.
    std::vector<int> path(int top, int node) const;

    const Scene& scene;
    Pose rest;
    std::vector<NodeUse> uses;
    std::vector<bool> weighted;  // whether a skinned vertex follows the node

private:
    std::vector<int> ends_;
};

}  // namespace packer::retargeting
