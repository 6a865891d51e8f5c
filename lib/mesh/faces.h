#pragma once

#include <span>

#include "lib/scene/scene.h"

namespace packer {

// Calls `visit` with each face's vertices.
template <class Visit>
void for_each_face(const Primitive& primitive, Visit visit) {
    const uint32_t* next = primitive.indices.data();
    for (const uint32_t size : primitive.face_sizes) {
        visit(std::span<const uint32_t>(next, size));
        next += size;
    }
}

// For each face its first corner, then the number of corners.
inline std::vector<uint32_t> face_starts_of(const Primitive& primitive) {
    std::vector<uint32_t> starts = {0};
    starts.reserve(primitive.face_sizes.size() + 1);
    for (const uint32_t size : primitive.face_sizes) starts.push_back(starts.back() + size);
    return starts;
}

inline std::vector<bool> vertices_in_faces(const Primitive& primitive) {
    std::vector<bool> used(primitive.positions.size());
    for (const uint32_t vertex : primitive.indices) used[vertex] = true;
    return used;
}

inline Vec3 vector_of(const Attribute& attribute, size_t vertex) {
    const std::span<const double> row = attribute.row(vertex);
    return {row[0], row[1], row[2]};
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
