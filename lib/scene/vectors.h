#pragma once

#include "lib/scene/scene.h"

namespace packer {

inline Vec3 vec3_at(const Attribute& attribute, size_t vertex) {
    const std::span<const double> row = attribute.row(vertex);
    return {row[0], row[1], row[2]};
}

// A vector without length stays as it is.
inline Vec3 unit_or_zero(const Vec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : vector;
}

inline double degrees_between(const Vec3& a, const Vec3& b) {
    return glm::degrees(std::atan2(glm::length(glm::cross(a, b)), glm::dot(a, b)));
}

// How far a point is along a line that follows no axis or diagonal, so that few points of a regular shape tie. Points
// are never closer in space than they are along it.
inline double along_skew_line(const Vec3& point) { return glm::dot(point, Vec3(0.4531, 0.5527, 0.6994)); }

// What a matrix does to normals, up to their length. It exists even where the inverse does not.
inline Mat3 normal_matrix(const Mat3& matrix) {
    const Mat3 cofactors(glm::cross(matrix[1], matrix[2]), glm::cross(matrix[2], matrix[0]),
                         glm::cross(matrix[0], matrix[1]));
    return glm::determinant(matrix) < 0 ? -cofactors : cofactors;
}

}  // namespace packer
