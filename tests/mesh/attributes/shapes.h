// Primitives to try the attribute codec on.
#pragma once

#include <cmath>
#include <functional>
#include <numbers>
#include <random>

#include "lib/scene/scene.h"

namespace packer {

// A torus with exact normals, tangents and UVs, which have a seam around each of its circles.
inline Primitive torus(uint32_t rings, uint32_t sides, bool as_triangles) {
    Primitive result;
    Attribute normals{Semantic::normal, 3}, tangents{Semantic::tangent, 4}, uvs{Semantic::uv, 2};
    for (uint32_t ring = 0; ring <= rings; ring++) {
        for (uint32_t side = 0; side <= sides; side++) {
            const double a = 2 * std::numbers::pi * (ring % rings) / rings,
                         b = 2 * std::numbers::pi * (side % sides) / sides;
            const Vec3 out(std::cos(a), std::sin(a), 0), normal = out * std::cos(b) + Vec3(0, 0, std::sin(b));
            result.positions.push_back(out + normal * 0.4);
            normals.values.insert(normals.values.end(), {normal.x, normal.y, normal.z});
            tangents.values.insert(tangents.values.end(), {-out.y, out.x, 0, 1});
            uvs.values.insert(uvs.values.end(), {double(ring) / rings, double(side) / sides});
            if (ring == rings || side == sides) continue;
            const uint32_t p = ring * (sides + 1) + side, q = p + sides + 1;
            if (as_triangles) {
                result.indices.insert(result.indices.end(), {p, q, q + 1, p, q + 1, p + 1});
                result.face_sizes.insert(result.face_sizes.end(), {3, 3});
            } else {
                result.indices.insert(result.indices.end(), {p, q, q + 1, p + 1});
                result.face_sizes.push_back(4);
            }
        }
    }
    result.attributes = {normals, tangents, uvs};
    return result;
}

// Adds an attribute whose values are a function of the vertex and the column.
inline void add_attribute(Primitive& primitive, Attribute attribute,
                          const std::function<double(size_t, uint32_t)>& value) {
    for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
        for (uint32_t column = 0; column < attribute.width; column++) attribute.values.push_back(value(vertex, column));
    }
    primitive.attributes.push_back(std::move(attribute));
}

// A torus with holes, stray and degenerate faces, and every kind of attribute, part smooth and part noise.
inline Primitive random_primitive(unsigned seed) {
    std::mt19937 random(seed);
    const auto uniform = [&] { return double(random()) / 2147483648.0 - 1; };
    Primitive result = torus(3 + random() % 8, 3 + random() % 6, seed % 2);
    result.indices.resize(result.indices.size() - result.face_sizes.back());
    result.face_sizes.pop_back();
    for (uint32_t stray = random() % 6; stray > 0; stray--) {
        result.face_sizes.push_back(3 + random() % 4);
        for (uint32_t i = 0; i < result.face_sizes.back(); i++)
            result.indices.push_back(random() % result.positions.size());
    }
    const auto noise = [&] { return random() % 4 ? 0 : uniform() * std::pow(10, -double(seed % 3)); };
    for (Attribute& attribute : result.attributes) {
        for (size_t i = 0; i < attribute.values.size(); i++)
            attribute.values[i] += i % attribute.width < 3 ? noise() : -2 * (noise() > 0);
    }
    const auto smooth = [&](size_t vertex, uint32_t column) {
        return result.positions[vertex][int(column % 3)] / 3 + noise();
    };
    const auto sparse = [&](size_t vertex, uint32_t column) {
        return result.positions[vertex].x > 0.5 ? smooth(vertex, column) : 0;
    };
    const uint32_t links = 1 + random() % 8;
    add_attribute(result, {Semantic::uv, 2, {}, 1}, [&](size_t, uint32_t) { return float(400 * uniform()); });
    add_attribute(result, {Semantic::color, 3 + seed % 2}, smooth);
    add_attribute(result, {Semantic::joints, links}, [&](size_t, uint32_t) { return random() % 12; });
    add_attribute(result, {Semantic::weights, links},
                  [&](size_t, uint32_t link) { return std::max(link ? 0 : 0.01, uniform()); });
    add_attribute(result, {Semantic::custom, 1, {}, 0, -1, "_ID", true}, [&](size_t, uint32_t) { return random(); });
    add_attribute(result, {Semantic::custom, 2, {}, 1, -1, "_HEAT"},
                  [&](size_t, uint32_t) { return float(uniform() * 1e5); });
    for (const int target : {0, 2}) {
        for (const Semantic semantic : {Semantic::position, Semantic::normal, Semantic::tangent}) {
            add_attribute(result, {semantic, 3, {}, 0, target}, sparse);
        }
    }
    add_attribute(result, {Semantic::uv, 2, {}, 0, 2}, sparse);
    return result;
}

}  // namespace packer
