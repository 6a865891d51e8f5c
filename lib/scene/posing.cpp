#include "lib/scene/posing.h"

#include <algorithm>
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

}  // namespace

void MovingVertices::add(const Primitive& primitive, size_t vertex) {
    positions.push_back(primitive.positions[vertex]);
    for_each_link(primitive, vertex, [&](uint32_t joint, double weight) { links.push_back({joint, weight}); });
    for (const Attribute& attribute : primitive.attributes) {
        if (attribute.semantic == Semantic::position && vec3_at(attribute, vertex) != Vec3(0))
            offsets.push_back({uint32_t(attribute.target), vec3_at(attribute, vertex)});
    }
    link_starts.push_back(links.size());
    offset_starts.push_back(offsets.size());
}

std::string MovingVertices::key_of_last() const {
    const size_t last = positions.size() - 1;
    std::string key;
    const auto note = [&](const auto& value) { key.append(reinterpret_cast<const char*>(&value), sizeof value); };
    note(positions[last]), note(links_of(last).size()), note(offsets_of(last).size());
    for (const Link& link : links_of(last)) note(link.joint), note(link.weight);
    for (const Offset& offset : offsets_of(last)) note(offset.target), note(offset.shift);
    return key;
}

void MovingVertices::drop_last() {
    positions.pop_back();
    link_starts.pop_back();
    offset_starts.pop_back();
    links.resize(link_starts.back());
    offsets.resize(offset_starts.back());
}

MovingVertices moving_vertices(const Mesh& mesh, bool all_faces) {
    MovingVertices list;
    std::unordered_set<std::string> seen;
    for (const Primitive& primitive : mesh.primitives) {
        const std::vector<bool> used = used_vertices(primitive, all_faces);
        for (size_t vertex = 0; vertex < used.size(); vertex++) {
            if (!used[vertex]) continue;
            list.add(primitive, vertex);
            if (!seen.insert(list.key_of_last()).second) list.drop_last();
        }
    }
    return list;
}

Mat4 Stance::matrix_of(const Primitive& primitive, size_t vertex) const {
    if (joints.empty() || !primitive.find(Semantic::joints)) return world;
    Mat4 blend(0);
    for_each_link(primitive, vertex, [&](uint32_t joint, double weight) { blend += weight * joints[joint]; });
    return blend;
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
    if (node.skin < 0) {
        stance.world = world[instance.node];
        return stance;
    }
    const Skin& skin = scene.skins[node.skin];
    for (size_t i = 0; i < skin.joints.size(); i++)
        stance.joints.push_back(world[skin.joints[i]] * skin.inverse_binds[i]);
    return stance;
}

}  // namespace packer
