#include "lib/scene/posing.h"

#include <algorithm>
#include <numeric>
#include <unordered_set>

#include "lib/scene/faces.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

std::vector<bool> used_vertices(const Primitive& primitive, bool all_faces) {
    std::vector<bool> used(primitive.positions.size());
    for_each_face(primitive, [&](std::span<const uint32_t> corners) {
        if (!all_faces && !face_shows(primitive, corners)) return;
        for (const uint32_t vertex : corners) used[vertex] = true;
    });
    return used;
}

// Appends a vertex, and returns its numbers as bytes to tell it from others by.
std::string add_moving_vertex(const Primitive& primitive, size_t vertex, MovingVertices& list) {
    std::string key;
    const auto note = [&](const auto& value) { key.append(reinterpret_cast<const char*>(&value), sizeof value); };
    note(list.positions.emplace_back(primitive.positions[vertex]));
    const Attribute* joints = primitive.find(Semantic::joints);
    const Attribute* weights = primitive.find(Semantic::weights);
    for (size_t link = 0; joints && weights && link < joints->width; link++) {
        const std::span<const double> row = weights->row(vertex);
        const double total = std::reduce(row.begin(), row.end());
        if (row[link] == 0 || total <= 0) continue;
        list.links.push_back({uint32_t(joints->row(vertex)[link]), row[link] / total});
        note(list.links.back().joint), note(list.links.back().weight);
    }
    for (const Attribute& attribute : primitive.attributes) {
        if (attribute.semantic != Semantic::position || vec3_at(attribute, vertex) == Vec3(0)) continue;
        list.offsets.push_back({uint32_t(attribute.target), vec3_at(attribute, vertex)});
        note(attribute.target), note(list.offsets.back().shift);
    }
    return key;
}

}  // namespace

MovingVertices moving_vertices(const Mesh& mesh, bool all_faces) {
    MovingVertices list;
    std::unordered_set<std::string> seen;
    for (const Primitive& primitive : mesh.primitives) {
        const std::vector<bool> used = used_vertices(primitive, all_faces);
        for (size_t vertex = 0; vertex < used.size(); vertex++) {
            if (!used[vertex]) continue;
            if (seen.insert(add_moving_vertex(primitive, vertex, list)).second) {
                list.link_starts.push_back(list.links.size());
                list.offset_starts.push_back(list.offsets.size());
            }
            list.positions.resize(list.link_starts.size() - 1);
            list.links.resize(list.link_starts.back());
            list.offsets.resize(list.offset_starts.back());
        }
    }
    return list;
}

Vec3 Stance::place(const MovingVertices& vertices, size_t vertex) const {
    Vec3 point = vertices.positions[vertex];
    for (const auto& [target, shift] : vertices.offsets_of(vertex)) point += weights[target] * shift;
    const auto links = vertices.links_of(vertex);
    if (joints.empty() || links.empty()) return transform_point(world, point);
    Vec3 blend(0);
    for (const auto& [joint, weight] : links) blend += weight * transform_point(joints[joint], point);
    return blend;
}

Stance stance_of(const Scene& scene, const Instance& instance, const std::vector<Mat4>& world,
                 std::span<const double> weights) {
    Stance stance;
    for (const MorphTarget& target : scene.meshes[instance.mesh].targets) stance.weights.push_back(target.weight);
    if (instance.node < 0) return stance;
    const Node& node = scene.nodes[instance.node];
    if (weights.empty()) weights = node.weights;
    std::copy_n(weights.begin(), std::min(weights.size(), stance.weights.size()), stance.weights.begin());
    if (node.skin < 0) stance.world = world[instance.node];
    for (size_t i = 0; node.skin >= 0 && i < scene.skins[node.skin].joints.size(); i++) {
        const Skin& skin = scene.skins[node.skin];
        stance.joints.push_back(world[skin.joints[i]] * skin.inverse_binds[i]);
    }
    return stance;
}

}  // namespace packer
