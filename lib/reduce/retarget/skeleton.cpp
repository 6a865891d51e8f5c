#include "lib/reduce/retarget/skeleton.h"

#include <cmath>
#include <numbers>

#include "lib/reduce/transfer_clips.h"
#include "lib/scene/posing.h"
#include "lib/scene/sampling.h"

namespace packer::retargeting {
namespace {

std::vector<bool> weighted_nodes(const Scene& scene) {
    std::vector<bool> weighted(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh < 0 || node.skin < 0) continue;
        const std::vector<int>& joints = scene.skins[node.skin].joints;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++)
                for_each_link(primitive, vertex, [&](uint32_t joint, double) { weighted[joints.at(joint)] = true; });
        }
    }
    return weighted;
}

}  // namespace

Quat rotation_of(const Mat3& matrix) {
    const double sign = glm::determinant(matrix) < 0 ? -1 : 1;
    const Vec3 x = direction_of(sign * matrix[0]), z = direction_of(glm::cross(x, sign * matrix[1]));
    return glm::normalize(glm::quat_cast(Mat3(x, glm::cross(z, x), z)));
}

Quat local_rotation(const Mat4& local, const Vec3& scale) {
    return rotation_of(Mat3(Vec3(local[0]) / scale.x, Vec3(local[1]) / scale.y, Vec3(local[2]) / scale.z));
}

Pose world_pose(const std::vector<Node>& nodes, std::vector<Transform> locals) {
    for (Transform& local : locals) local.scale = without_zeros(local.scale);
    Pose pose;
    pose.reserve(nodes.size());
    for (const Mat4& world : world_matrices(nodes, locals)) pose.push_back({Vec3(world[3]), rotation_of(Mat3(world))});
    return pose;
}

Pose turned(Pose pose, const Quat& turn) {
    for (Placement& placement : pose) placement = {turn * placement.position, turn * placement.rotation};
    return pose;
}

Vec3 direction_of(const Vec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : Vec3(0);
}

Quat swing_between(const Vec3& from, const Vec3& to) {
    constexpr double opposite = 1e-12;
    const Vec3 a = direction_of(from), b = direction_of(to);
    if (1 + glm::dot(a, b) > opposite) return glm::normalize(Quat(1 + glm::dot(a, b), glm::cross(a, b)));
    return glm::angleAxis(std::numbers::pi, direction_of(glm::cross(a, std::abs(a.z) < 0.5 ? forward : leftward)));
}

Quat twist_between(const Vec3& from, const Vec3& to, const Vec3& axis) {
    const double along = glm::dot(from, to) - glm::dot(from, axis) * glm::dot(to, axis);
    return glm::angleAxis(std::atan2(glm::dot(glm::cross(from, to), axis), along), axis);
}

Vec3 nearest_axis(const Vec3& direction) {
    const Vec3 size = glm::abs(direction);
    const int longest = size.y >= size.x && size.y >= size.z ? 1 : size.z >= size.x ? 2 : 0;
    Vec3 axis(0);
    axis[longest] = direction[longest] < 0 ? -1 : 1;
    return axis;
}

std::pair<size_t, size_t> Take::frames_around(size_t frame) const {
    constexpr double seconds = 0.03;
    const auto before = std::ranges::upper_bound(times, times[frame] - seconds);
    const auto after = std::ranges::lower_bound(times, times[frame] + seconds);
    return {std::max<size_t>(before - times.begin(), 1) - 1, std::min<size_t>(after - times.begin(), times.size() - 1)};
}

Pose Take::pose_at(size_t frame) const {
    Pose pose(tracks.size());
    for (size_t node = 0; node < pose.size(); node++) pose[node] = at(int(node), frame);
    return pose;
}

Take take_of(const std::vector<Node>& nodes, const Clip& clip) {
    std::vector<const Channel*> channels;
    std::vector<bool> moves(nodes.size());
    for (const Channel& channel : clip.channels) {
        if (!channel.moves_node()) continue;
        channels.push_back(&channel);
        moves[channel.node] = true;
    }
    for (size_t node = 0; node < nodes.size(); node++) {
        if (nodes[node].parent >= 0 && moves[nodes[node].parent]) moves[node] = true;
    }
    Take take{sampling_times(channels), std::vector<std::vector<Placement>>(nodes.size())};
    for (size_t frame = 0; frame < take.times.size(); frame++) {
        const Pose pose = world_pose(nodes, sample_pose(nodes, clip, time_to_sample(take.times, frame)));
        for (size_t node = 0; node < nodes.size(); node++) {
            if (frame == 0 || moves[node]) take.tracks[node].push_back(pose[node]);
        }
    }
    return take;
}

Skeleton::Skeleton(const Scene& of)
    : scene(of),
      rest(world_pose(of.nodes, rest_pose_of(of.nodes).local)),
      uses(uses_of_nodes(of)),
      weighted(weighted_nodes(of)),
      ends_(of.nodes.size()) {
    for (int node = size(); node-- > 0;) {
        ends_[node] = std::max(ends_[node], node + 1);
        if (parent(node) >= 0) ends_[parent(node)] = std::max(ends_[parent(node)], ends_[node]);
    }
}

int Skeleton::common_ancestor(int a, int b) const {
    while (!holds(a, b)) a = parent(a);
    return a;
}

std::vector<int> Skeleton::children(int node) const {
    std::vector<int> found;
    for (int child = node + 1; child < end_of(node); child = end_of(child)) found.push_back(child);
    return found;
}

std::vector<int> Skeleton::path(int top, int node) const {
    std::vector<int> found;
    if (!holds(top, node)) return found;
    for (; node != top; node = parent(node)) found.push_back(node);
    std::ranges::reverse(found);
    return found;
}

}  // namespace packer::retargeting
