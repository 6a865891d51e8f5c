#include "tests/support/random_mesh.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "lib/scene/faces.h"
#include "lib/scene/triangulate.h"

namespace packer {
namespace {

void add_face(Primitive& primitive, const std::vector<uint32_t>& corners) {
    primitive.indices.insert(primitive.indices.end(), corners.begin(), corners.end());
    primitive.face_sizes.push_back(uint32_t(corners.size()));
}

// The same faces, of which a few are dropped, repeated, reversed, collapsed, given a fin or cut loose.
Primitive spoil_faces(MeshDice& dice, const Primitive& source) {
    Primitive spoilt{source.positions};
    const uint32_t count = uint32_t(source.positions.size());
    for_each_face(source, [&](std::span<const uint32_t> corners) {
        std::vector<uint32_t> face(corners.begin(), corners.end());
        switch (dice.below(48)) {
            case 0: return;
            case 1: add_face(spoilt, face); break;
            case 2: add_face(spoilt, {face.rbegin(), face.rend()}); break;
            case 3: std::ranges::reverse(face); break;
            case 4: add_face(spoilt, {face[0], face[1], face[dice.below(2)]}); break;
            case 5: add_face(spoilt, {face[0], face[1], dice.below(count)}); break;
            case 6: face.insert(face.end(), {dice.below(count), dice.below(count)}); break;
            case 7:
                for (uint32_t& vertex : face) {
                    spoilt.positions.push_back(source.positions[vertex]);
                    vertex = uint32_t(spoilt.positions.size()) - 1;
                }
                break;
            default: break;
        }
        add_face(spoilt, face);
    });
    return spoilt;
}

Primitive random_points_or_lines(MeshDice& dice) {
    Primitive primitive;
    const uint32_t count = 1 + dice.below(30), size = 1 + dice.below(2);
    for (uint32_t vertex = 0; vertex < count; vertex++) primitive.positions.push_back(dice.vector());
    primitive.face_sizes.assign(count, size);
    for (uint32_t corner = 0; corner < count * size; corner++) primitive.indices.push_back(dice.below(count));
    return primitive;
}

// `kinds` has a bit for each kind of attribute.
void add_random_attributes(MeshDice& dice, Primitive& primitive, uint32_t kinds, int target_count) {
    const auto add = [&](Attribute attribute, auto row_at) {
        for (const Vec3& position : primitive.positions) {
            const Vec4 row = row_at(dice.one_in(8) ? dice.vector() : position);
            for (int i = 0; i < int(attribute.width); i++) attribute.values.push_back(row[i]);
        }
        primitive.attributes.push_back(std::move(attribute));
    };
    if (kinds & 1) add({Semantic::normal, 3}, [](const Vec3& at) { return Vec4(glm::normalize(at + 0.01), 0); });
    if (kinds & 2) add({Semantic::uv, 2}, [](const Vec3& at) { return Vec4(at, 0); });
    if (kinds & 4) add({Semantic::color, 4}, [](const Vec3& at) { return glm::fract(Vec4(at, 0.5)); });
    if (kinds & 8) {
        add({.width = 1, .name = "_ID", .integer = true},
            [](const Vec3& at) { return Vec4(std::floor(std::abs(at.x) * 9)); });
    }
    for (int target = 0; target < target_count; target++) {
        add({.semantic = Semantic::position, .width = 3, .target = target},
            [&](const Vec3& at) { return Vec4(at * std::max(at[target], 0.0), 0); });
    }
}

Mesh random_mesh(MeshDice& dice, uint32_t material_count) {
    Mesh mesh;
    if (dice.one_in(4)) mesh.targets = {{"smile"}, {"frown"}};
    uint32_t kinds = dice.below(16);
    for (uint32_t left = 1 + dice.below(3); left > 0; left--) {
        Primitive primitive = dice.one_in(5) ? random_points_or_lines(dice) : awkward_polygons(dice);
        if (dice.one_in(4)) kinds = dice.below(16);
        add_random_attributes(dice, primitive, kinds, int(mesh.targets.size()));
        primitive.material = int(dice.below(material_count + 1)) - 1;
        if (dice.one_in(4)) primitive.group = "group " + std::to_string(dice.below(3));
        mesh.primitives.push_back(std::move(primitive));
    }
    return mesh;
}

Transform random_transform(MeshDice& dice) {
    Transform transform;
    if (dice.one_in(2)) transform.translation = dice.vector(4);
    if (dice.one_in(2)) transform.rotation = dice.rotation();
    if (dice.one_in(4)) transform.scale = Vec3(dice.between(0.2, 3));
    if (dice.one_in(4)) {
        const int axis = int(dice.below(3));
        transform.scale[axis] *= dice.one_in(2) ? -1 : 2;
    }
    return transform;
}

}  // namespace

Primitive lumpy_ring(MeshDice& dice, uint32_t around, uint32_t across) {
    constexpr double turn = 2 * std::numbers::pi;
    Primitive ring;
    const auto vertex = [&](uint32_t i, uint32_t j) { return i % around * across + j % across; };
    const double lumps = 0.3 / std::max(around, across);
    for (uint32_t i = 0; i < around; i++) {
        for (uint32_t j = 0; j < across; j++) {
            const double u = turn * i / around, v = turn * j / across;
            const double thickness = 0.25 + 0.05 * std::sin(3 * u + 1) + 0.03 * std::cos(2 * v + u),
                         radius = 0.7 + thickness * std::cos(v);
            ring.positions.push_back(Vec3(radius * std::cos(u), thickness * std::sin(v), radius * std::sin(u)) +
                                     dice.vector(lumps));
            add_face(ring, {vertex(i, j), vertex(i, j + 1), vertex(i + 1, j + 1), vertex(i + 1, j)});
        }
    }
    return ring;
}

void append_transformed(Primitive& to, const Primitive& from, const Mat4& transform) {
    const uint32_t first = uint32_t(to.positions.size());
    for (const Vec3& position : from.positions) to.positions.push_back(transform_point(transform, position));
    for (size_t i = 0; i < from.attributes.size(); i++) {
        std::ranges::copy(from.attributes[i].values, std::back_inserter(to.attributes[i].values));
    }
    for_each_face(from, [&](std::span<const uint32_t> corners) {
        std::vector<uint32_t> face(corners.begin(), corners.end());
        for (uint32_t& vertex : face) vertex += first;
        if (glm::determinant(transform) < 0) std::ranges::reverse(face);
        add_face(to, face);
    });
}

Primitive awkward_polygons(MeshDice& dice) {
    const uint32_t around = 3 + dice.below(5);
    Primitive piece = lumpy_ring(dice, around, 3 + dice.below(3));
    if (dice.one_in(2)) {
        piece.indices = triangulate(piece);
        piece.face_sizes.assign(piece.indices.size() / 3, 3);
    }
    if (!dice.one_in(4)) piece = spoil_faces(dice, piece);
    Primitive whole = piece;
    for (uint32_t left = dice.below(3); left > 0; left--) {
        Transform transform = random_transform(dice);
        if (dice.one_in(6)) transform.scale *= 0.002;
        append_transformed(whole, piece, to_matrix(transform));
    }
    return whole;
}

Scene random_scene(uint32_t seed) {
    MeshDice dice(seed);
    Scene scene{.materials = {{"brick"}, {"glass"}, {"steel"}}, .unit = 1};
    for (uint32_t left = 1 + dice.below(3); left > 0; left--) {
        scene.meshes.push_back(!scene.meshes.empty() && dice.one_in(4) ? scene.meshes.front() : random_mesh(dice, 3));
        scene.meshes.back().name = dice.one_in(2) ? "" : "mesh " + std::to_string(left);
    }
    if (dice.one_in(4)) return scene;
    const int mesh_count = int(scene.meshes.size()), node_count = mesh_count + int(dice.below(3));
    for (int node = 0; node < node_count; node++) {
        scene.nodes.push_back(
            {.parent = dice.one_in(2) ? node - 1 : -1, .rest = random_transform(dice), .mesh = node % mesh_count});
    }
    return scene;
}

}  // namespace packer
