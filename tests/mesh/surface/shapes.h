// Polygons on a grid, for the tests of the surface codec.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <random>

#include "lib/mesh/traversal/plan.h"

namespace packer {

inline void add_face(GridPolygons& polygons, const std::vector<uint32_t>& vertices) {
    polygons.vertices.insert(polygons.vertices.end(), vertices.begin(), vertices.end());
    polygons.face_starts.push_back(uint32_t(polygons.vertices.size()));
}

// `place` moves each point of the copy. A reflection also needs its faces turned over.
inline void add_copy(GridPolygons& polygons, const GridPolygons& piece,
                     const std::function<pk::GridPoint(const pk::GridPoint&)>& place, bool turns_over = false) {
    const auto first = uint32_t(polygons.points.size());
    for (const pk::GridPoint& point : piece.points) polygons.points.push_back(place(point));
    for (size_t face = 0; face + 1 < piece.face_starts.size(); face++) {
        std::vector<uint32_t> vertices;
        for (uint32_t corner = piece.face_starts[face]; corner < piece.face_starts[face + 1]; corner++) {
            vertices.insert(turns_over ? vertices.begin() : vertices.end(), first + piece.vertices[corner]);
        }
        add_face(polygons, vertices);
    }
}

// A ring of side * side quads, or of twice as many triangles, with each coordinate up to `noise` cells off.
inline GridPolygons torus(uint32_t side, bool as_quads, uint32_t noise, double radius = 1000) {
    std::mt19937 random(side);
    const auto snap = [&](double value) { return int32_t(std::lround(value * radius) + random() % (noise + 1)); };
    GridPolygons polygons;
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t row = i / side, column = i % side;
        const double around = 2 * std::numbers::pi * row / side, across = 2 * std::numbers::pi * column / side;
        const double reach = 1 + 0.4 * std::cos(across);
        polygons.points.push_back(
            {snap(2 + reach * std::cos(around)), snap(reach * std::sin(around)), snap(0.4 * std::sin(across))});
        const auto at = [&](uint32_t down, uint32_t right) {
            return (row + down) % side * side + (column + right) % side;
        };
        if (as_quads) {
            add_face(polygons, {at(0, 0), at(1, 0), at(1, 1), at(0, 1)});
        } else {
            add_face(polygons, {at(0, 0), at(1, 0), at(1, 1)});
            add_face(polygons, {at(0, 0), at(1, 1), at(0, 1)});
        }
    }
    return polygons;
}

// One polygon, and a fan of triangles on it.
inline GridPolygons cone_of(uint32_t rim) {
    GridPolygons cone = {.points = {{0, 0, 500}}};
    std::vector<uint32_t> base(rim);
    std::iota(base.rbegin(), base.rend(), 1);
    add_face(cone, base);
    for (uint32_t i = 0; i < rim; i++) {
        cone.points.push_back({int32_t(i), int32_t(i * (rim - i) / 1000), 0});
        add_face(cone, {0, 1 + i, 1 + (i + 1) % rim});
    }
    return cone;
}

// Faces of any size over few points: non-manifold, degenerate and repeated, with coordinates of up to 30 bits.
inline GridPolygons tangle(unsigned seed) {
    std::mt19937 random(seed);
    GridPolygons polygons;
    polygons.points.resize(1 + random() % 14);
    const uint32_t range = 2u << random() % 30;
    for (pk::GridPoint& point : polygons.points) {
        for (int32_t& value : point.axis) value = int32_t(random() % range) - int32_t(range / 2);
    }
    const uint32_t extra_corners = 1 + seed % 5;
    for (uint32_t faces = 1 + random() % 60; faces--;) {
        std::vector<uint32_t> vertices(3 + random() % extra_corners);
        for (uint32_t& vertex : vertices) vertex = random() % polygons.points.size();
        add_face(polygons, vertices);
    }
    return polygons;
}

// A torus with holes, repeated faces and faces that face the wrong way.
inline GridPolygons damaged_torus(unsigned seed) {
    std::mt19937 random(seed);
    const GridPolygons whole = torus(3 + seed % 6, seed % 3 == 0, seed % 4, seed % 7 ? 1000 : 1.5e8);
    GridPolygons polygons = {.points = whole.points};
    for (size_t face = 0; face + 1 < whole.face_starts.size(); face++) {
        std::vector<uint32_t> vertices(whole.vertices.begin() + whole.face_starts[face],
                                       whole.vertices.begin() + whole.face_starts[face + 1]);
        if (random() % 20 == 0) std::ranges::reverse(vertices);
        if (random() % 20 == 0) add_face(polygons, vertices);
        if (random() % 8 || face == 0) add_face(polygons, vertices);
    }
    return polygons;
}

}  // namespace packer
