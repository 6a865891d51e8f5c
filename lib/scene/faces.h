#pragma once

#include <algorithm>
#include <span>

#include "lib/scene/scene.h"
#include "lib/scene/triangle.h"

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

// The mean of its corners.
inline Vec3 face_centre(const Primitive& primitive, std::span<const uint32_t> face) {
    const Vec3& first = primitive.positions[face.front()];
    Vec3 sum(0);
    for (const uint32_t vertex : face) sum += primitive.positions[vertex] - first;
    return first + sum / double(face.size());
}

// Calls `visit` with each triangle, and the face that it is of. A polygon becomes a fan around its centre, which is the
// same whichever corner comes first. A point or a segment repeats a corner.
template <class Visit>
void for_each_fan_triangle(const Primitive& primitive, Visit visit) {
    for_each_face(primitive, [&](std::span<const uint32_t> face) {
        const auto corner = [&](size_t index) { return primitive.positions[face[index % face.size()]]; };
        if (face.size() <= 3) return visit(Triangle{corner(0), corner(1), corner(2)}, face);
        const Vec3 centre = face_centre(primitive, face);
        for (size_t i = 0; i < face.size(); i++) visit(Triangle{centre, corner(i), corner(i + 1)}, face);
    });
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

// One with the same attributes and labels.
inline Primitive without_vertices(const Primitive& primitive) {
    Primitive empty{.material = primitive.material,
                    .group = primitive.group,
                    .extras = primitive.extras,
                    .variants = primitive.variants};
    for (const Attribute& own : primitive.attributes)
        empty.attributes.push_back({own.semantic, own.width, {}, own.set, own.target, own.name, own.integer});
    return empty;
}

// `to` has the attributes of `from`, and perhaps more after them.
inline void append_vertex(const Primitive& from, size_t vertex, Primitive& to) {
    to.positions.push_back(from.positions[vertex]);
    if (!from.cache_points.empty()) to.cache_points.push_back(from.cache_points[vertex]);
    for (size_t i = 0; i < from.attributes.size(); i++) {
        const std::span<const double> row = from.attributes[i].row(vertex);
        to.attributes[i].values.insert(to.attributes[i].values.end(), row.begin(), row.end());
    }
}

inline bool has_morph_offsets(const Primitive& primitive) {
    return std::ranges::count(primitive.attributes, Semantic::position, &Attribute::semantic) > 0;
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
