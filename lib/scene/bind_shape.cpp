#include "lib/scene/bind_shape.h"

namespace packer {

std::vector<bool> invertible_nodes(const std::vector<Node>& nodes) {
    std::vector<bool> invertible;
    for (const Node& node : nodes) {
        const Vec3& scale = node.rest.scale;
        invertible.push_back((node.parent < 0 || invertible[node.parent]) && !node.matrix &&
                             scale.x * scale.y * scale.z != 0);
    }
    return invertible;
}

std::optional<Mat4> find_bind_shape(const Skin& skin, const std::vector<Mat4>& world,
                                    const std::vector<bool>& invertible) {
    constexpr double noise = 1e-10;  // of doubles, along a chain of joints
    Mat4 shape = world[skin.joints.at(0)] * skin.inverse_binds.at(0);
    const double size = largest_stretch(Mat3(shape));
    for (size_t i = 0; i < skin.joints.size(); i++) {
        const Mat4& joint = world[skin.joints[i]];
        if (!invertible[skin.joints[i]]) return std::nullopt;
        const Mat4 difference = joint * skin.inverse_binds[i] - shape;
        for (int column = 0; column < 4; column++) {
            const double allowed = noise * (column < 3 ? size : size + glm::length(Vec3(joint[3])));
            if (!(glm::length(difference[column]) <= allowed)) return std::nullopt;
        }
    }
    for (int entry = 0; entry < 16; entry++) {
        if (std::abs(shape[entry / 4][entry % 4]) < noise * size) shape[entry / 4][entry % 4] = 0;
    }
    return shape;
}

}  // namespace packer
