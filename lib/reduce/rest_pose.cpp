#include "lib/reduce/rest_pose.h"

#include <cmath>

namespace packer {

RestPose rest_pose_of(const std::vector<Node>& nodes) {
    RestPose pose;
    for (const Node& node : nodes) {
        const Transform& rest = node.rest;
        const Vec3 scale = without_zeros(rest.scale);
        pose.local.push_back({rest.translation, glm::normalize(rest.rotation), scale});
        const Vec3 even = glm::sign(scale) * std::cbrt(std::abs(scale.x * scale.y * scale.z));
        pose.world.push_back(pose.world_of(node.parent) * to_matrix({rest.translation, rest.rotation, even}));
    }
    return pose;
}

double angle_between(const Vec3& a, const Vec3& b) {
    return std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b) + 0.0);  // atan2 tells -0 from 0
}

bool leaves_rest(const Channel& channel, const Transform& rest) {
    constexpr double noise = 1e-4;
    const bool turns = channel.property == Property::rotation;
    const Quat rotation = glm::normalize(rest.rotation);
    const Vec4 resting = turns ? Vec4(rotation.x, rotation.y, rotation.z, rotation.w)
                               : Vec4(channel.property == Property::scale ? rest.scale : rest.translation, 0);
    const size_t width = channel.width(), rows = channel.rows_per_key();
    for (size_t row = 0; row < rows * channel.times.size(); row++) {
        Vec4 value(0);
        for (size_t i = 0; i < width; i++) value[int(i)] = channel.values[row * width + i];
        if (turns && glm::dot(value, resting) < 0) value = -value;
        const bool is_tangent = row % rows != rows / 2;
        if (glm::length(is_tangent ? value : value - resting) > noise * glm::length(resting)) return true;
    }
    return false;
}

std::vector<NodeUse> uses_of_nodes(const Scene& scene) {
    std::vector<NodeUse> uses(scene.nodes.size());
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (!channel.moves_node()) continue;
            const Transform& rest = scene.nodes[channel.node].rest;
            NodeUse& use = uses[channel.node];
            use.keyed = true;
            if (!leaves_rest(channel, rest)) continue;
            use.moves = true;
            use.grows |= channel.property == Property::scale;
            if (channel.property != Property::translation) continue;
            const double* first = &channel.values[channel.rows_per_key() / 2 * 3];
            use.slides = true;
            use.has_no_place |= rest.translation == Vec3(0) && Vec3(first[0], first[1], first[2]) != Vec3(0);
        }
    }
    return uses;
}

}  // namespace packer
