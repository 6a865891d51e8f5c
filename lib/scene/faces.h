#pragma once

#include <algorithm>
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

// Points and segments show; a polygon does if it has area.
inline bool face_shows(const Primitive& primitive, std::span<const uint32_t> corners) {
    const auto edge = [&](size_t corner) {
        return primitive.positions[corners[corner]] - primitive.positions[corners[0]];
    };
    for (size_t corner = 2; corner < corners.size(); corner++) {
        if (glm::cross(edge(corner - 1), edge(corner)) != Vec3(0)) return true;
    }
    return corners.size() < 3;
}

// Each polygon keeps its first corner, and so its diagonals.
inline void reverse_winding(Primitive& primitive) {
    auto face = primitive.indices.begin();
    for (const uint32_t size : primitive.face_sizes) {
        std::reverse(face + 1, face + size);
        face += size;
    }
}

}  // namespace packer
