// Shapes to simplify, and a slow measure of surfaces that shares no search or proof with the encoder.
#pragma once

#include <numbers>

#include "lib/scene/triangulate.h"
#include "lib/scene/vectors.h"
#include "lib/scene/world_space.h"
#include "tests/mesh/round_trip.h"
#include "tests/support/random_mesh.h"
#include "tests/support/sheets.h"

namespace packer {

inline Primitive as_triangles(Primitive primitive) {
    primitive.indices = triangulate(primitive);
    primitive.face_sizes.assign(primitive.indices.size() / 3, 3);
    return primitive;
}

// Up to 0.3 of a cell, by which a grid's vertex slides along the surface. A regular grid would cost almost nothing.
inline double stray_of(uint32_t i, uint32_t j) { return 0.3 * std::sin(12.9898 * i * i + 78.233 * j * (i + j)); }

// A smooth, closed ring of triangles, about 3 units wide. It is symmetric in X only if `lean` is 0.
inline Primitive smooth_ring(uint32_t around, uint32_t across, double lean = 0.15) {
    Primitive ring;
    for (uint32_t i = 0; i < around; i++) {
        for (uint32_t j = 0; j < across; j++) {
            const uint32_t from_plane = std::min(i, around - i);
            const double side = 2 * i % around == 0 ? 0 : from_plane == i ? 1 : -1;
            const double a = 2 * std::numbers::pi * (i + side * stray_of(from_plane, j)) / around,
                         b = 2 * std::numbers::pi * (j + stray_of(j, from_plane)) / across;
            const double radius = 0.4 + 0.1 * std::cos(a) + lean * std::sin(a) * std::sin(b),
                         reach = 1 + radius * std::cos(b);
            ring.positions.emplace_back(reach * std::sin(a), radius * std::sin(b) + 0.2 * std::cos(2 * a),
                                        reach * std::cos(a));
            const auto at = [&](uint32_t u, uint32_t v) { return (i + u) % around * across + (j + v) % across; };
            const bool is_turned = 2 * i >= around;  // so that the triangles are symmetric too
            ring.indices.insert(ring.indices.end(), {at(0, 0), at(1, 0), is_turned ? at(0, 1) : at(1, 1)});
            ring.indices.insert(ring.indices.end(), {at(1, 1), at(0, 1), is_turned ? at(1, 0) : at(0, 0)});
        }
    }
    ring.face_sizes.assign(ring.indices.size() / 3, 3);
    return ring;
}

// Each triangle gets vertices of its own, with its normal.
inline Primitive faceted(const Primitive& source) {
    Primitive result{.attributes = {{Semantic::normal, 3}}, .face_sizes = source.face_sizes};
    for (size_t corner = 0; corner < source.indices.size(); corner++) {
        const uint32_t* face = &source.indices[corner / 3 * 3];
        const Vec3 normal = glm::normalize(
            area_normal({source.positions[face[0]], source.positions[face[1]], source.positions[face[2]]}));
        result.indices.push_back(uint32_t(corner));
        result.positions.push_back(source.positions[source.indices[corner]]);
        result.attributes[0].values.insert(result.attributes[0].values.end(), {normal.x, normal.y, normal.z});
    }
    return result;
}

// A point of a surface.
struct Spot {
    const Primitive* primitive;
    std::array<uint32_t, 3> vertices;
    Vec3 weights;

    Triangle triangle() const {
        return {primitive->positions[vertices[0]], primitive->positions[vertices[1]],
                primitive->positions[vertices[2]]};
    }
    Vec3 place() const { return point_at(triangle(), weights); }
    Vec3 value(Semantic semantic) const {
        const Attribute& attribute = *primitive->find(semantic);
        Vec3 sum(0);
        for (uint32_t i = 0; i < std::min(attribute.width, 3u); i++) {
            for (int k = 0; k < 3; k++) sum[int(i)] += attribute.row(vertices[k])[i] * weights[k];
        }
        return sum;
    }
};

class Shown {
public:
    explicit Shown(std::vector<Primitive> primitives) : primitives_(std::move(primitives)) {
        for (const Primitive& primitive : primitives_) {
            const std::vector<uint32_t> vertices = triangulate(primitive);
            for (size_t first = 0; first < vertices.size(); first += 3)
                faces.push_back(
                    {&primitive, {vertices[first], vertices[first + 1], vertices[first + 2]}, Vec3(1.0 / 3)});
        }
    }
    explicit Shown(const Scene& scene) : Shown(primitives_of(scene)) {}

    std::vector<Spot> faces;

    // About `count` of them, on faces from all over it.
    std::vector<Spot> spots(size_t count = 150) const {
        MeshDice dice(1);
        std::vector<Spot> list;
        while (list.size() < count) {
            Spot& spot = list.emplace_back(faces[dice.below(uint32_t(faces.size()))]);
            spot.weights = glm::max(dice.vector() + 0.3, 1e-9);  // often on an edge or a corner
            spot.weights /= spot.weights.x + spot.weights.y + spot.weights.z;
        }
        return list;
    }

    Spot nearest(const Vec3& point) const;

    // The edges between two places that only one face has.
    size_t open_edges() const {
        std::map<std::array<double, 6>, int> counts;
        for (const Spot& face : faces) {
            const Triangle corners = face.triangle();
            for (size_t k = 0; k < 3; k++) {
                const Vec3 &a = corners[k], &b = corners[(k + 1) % 3];
                counts[{a.x, a.y, a.z, b.x, b.y, b.z}]++;
                counts[{b.x, b.y, b.z, a.x, a.y, a.z}]--;
            }
        }
        return size_t(std::ranges::count_if(counts, [](const auto& entry) { return entry.second > 0; }));
    }

private:
    static std::vector<Primitive> primitives_of(const Scene& scene) {
        std::vector<Primitive> primitives;
        for (Placed& piece : place_in_world(scene)) primitives.push_back(std::move(piece.primitive));
        return primitives;
    }

    std::vector<Primitive> primitives_;
};

inline Spot Shown::nearest(const Vec3& point) const {
    Spot best = faces.front();
    double least = INFINITY;
    for (const Spot& face : faces) {
        const Vec3* positions = face.primitive->positions.data();
        const double *a = &positions[face.vertices[0]].x, *b = &positions[face.vertices[1]].x,
                     *c = &positions[face.vertices[2]].x;
        const auto is_beyond = [&](int i, double at) {
            return std::min({a[i], b[i], c[i]}) > at + least || std::max({a[i], b[i], c[i]}) < at - least;
        };
        if (is_beyond(0, point.x) || is_beyond(2, point.z)) continue;
        const Spot spot{face.primitive, face.vertices, nearest_weights(face.triangle(), point)};
        if (const double distance = glm::distance(spot.place(), point); distance < least)
            std::tie(least, best) = std::pair(distance, spot);
    }
    return best;
}

// The most that `measure` gives for a spot of either surface and the nearest of the other.
inline double worst_between(const Shown& a, const Shown& b,
                            const std::function<double(const Spot&, const Spot&)>& measure) {
    double worst = 0;
    for (const auto& [from, to] : {std::pair(&a, &b), {&b, &a}}) {
        for (const Spot& spot : from->spots()) worst = std::max(worst, measure(spot, to->nearest(spot.place())));
    }
    return worst;
}

inline double gap_between(const Shown& a, const Shown& b) {
    return worst_between(a, b,
                         [](const Spot& own, const Spot& other) { return glm::distance(own.place(), other.place()); });
}

inline double gap_between(const Scene& a, const Scene& b) { return gap_between(Shown(a), Shown(b)); }

inline MeshOptions remeshed_within(double error) { return {.error = Length{error}, .remesh = true}; }

inline bool is_symmetric_in_x(const Primitive& primitive) {
    std::set<std::array<double, 3>> places;
    for (const Vec3& place : primitive.positions) places.insert({place.x, place.y, place.z});
    return std::ranges::all_of(primitive.positions, [&](const Vec3& place) {
        return places.contains({-place.x, place.y, place.z});
    });
}

}  // namespace packer
