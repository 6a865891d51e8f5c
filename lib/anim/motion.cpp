#include "lib/anim/motion.h"

namespace packer::anim {
namespace {

Mat3 cross_matrix(const Vec3& axis) { return {0, axis.z, -axis.y, -axis.z, 0, axis.x, axis.y, -axis.x, 0}; }

// In the space of the rest rotation. Schaub and Junkins give it for "modified Rodrigues parameters".
Vec3 angular_velocity(const Vec3& projection, const Vec3& change) {
    const double square = glm::dot(projection, projection);
    const Vec3 direction =
        (1 - square) * change + 2.0 * glm::cross(projection, change) + 2 * glm::dot(projection, change) * projection;
    return direction * (4 / ((1 + square) * (1 + square)));
}

}  // namespace

Affine::Affine(const Transform& transform) : linear(glm::mat3_cast(transform.rotation)), offset(transform.translation) {
    for (int axis = 0; axis < 3; axis++) linear[axis] *= transform.scale[axis];
}

Mat3 safe_inverse(const Mat3& matrix) {
    constexpr double damping = 1e-12;
    const Mat3 square = matrix * glm::transpose(matrix);
    const double size = square[0][0] + square[1][1] + square[2][2];
    if (!(size > 1e-100)) return Mat3(0);
    return glm::transpose(matrix) * glm::inverse(square / size + Mat3(damping)) / size;
}

std::array<Affine, 3> velocities(const Posture& posture, Property property) {
    const Mat3& parent = posture.parent.linear;
    if (property == Property::translation) return {{{Mat3(0), parent[0]}, {Mat3(0), parent[1]}, {Mat3(0), parent[2]}}};

    const Mat3 to_parent = safe_inverse(parent);
    const Vec3 origin = posture.parent * posture.local.translation;
    std::array<Affine, 3> result;
    for (int axis = 0; axis < 3; axis++) {
        const Vec3 unit = Mat3(1)[axis];
        Mat3 in_parent(0);
        if (property == Property::rotation) {
            in_parent = cross_matrix(posture.rest_rotation * angular_velocity(posture.projection, unit));
        } else if (const double scale = posture.local.scale[axis]; std::abs(scale) > 1e-9) {
            const Vec3 direction = posture.local.rotation * unit;
            in_parent = glm::outerProduct(direction, direction) / scale;
        }
        const Mat3 in_world = parent * in_parent * to_parent;
        result[axis] = {in_world, -(in_world * origin)};
    }
    return result;
}

}  // namespace packer::anim
