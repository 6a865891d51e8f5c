// How a node's curves move the points that it carries.
#pragma once

#include "lib/scene/scene.h"

namespace packer::anim {

struct Affine {
    Mat3 linear{1};
    Vec3 offset{0};

    Affine() = default;
    Affine(const Mat3& linear_part, const Vec3& offset_part) : linear(linear_part), offset(offset_part) {}
    explicit Affine(const Mat4& matrix) : linear(matrix), offset(matrix[3]) {}
    explicit Affine(const Transform& transform);

    Vec3 operator*(const Vec3& point) const { return linear * point + offset; }
    Affine operator*(const Affine& first) const { return {linear * first.linear, *this * first.offset}; }
};

// The inverse, or for a matrix that flattens space, nearly its pseudo-inverse.
Mat3 safe_inverse(const Mat3& matrix);

// Between a unit quaternion and the three curves of a rotation; see formats/codec/clip/clip.h.
inline Vec3 project(const Quat& turn) { return Vec3(turn.x, turn.y, turn.z) / (1 + turn.w); }
inline Quat unproject(const Vec3& projection) {
    const double factor = 2 / (1 + glm::dot(projection, projection));
    return {factor - 1, projection * factor};
}

// A node at one time.
struct Posture {
    Affine parent;  // in world space
    Transform local;
    Quat rest_rotation;
    Vec3 projection;  // the curves of its rotation
};

// For each curve of a property, the velocity of any world-space point under the node as that curve grows.
std::array<Affine, 3> velocities(const Posture& posture, Property property);

}  // namespace packer::anim
