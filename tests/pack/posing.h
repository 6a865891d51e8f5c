// Vertices as a viewer shows them, by glTF's rules and with none of the code that the verifier poses with.
#pragma once

#include "lib/scene/sampling.h"
#include "lib/scene/vectors.h"

namespace packer {

inline std::vector<double> shown_weights(const Scene& scene, int node, const Clip& clip, double time) {
    std::vector<double> weights = scene.nodes[node].weights;
    if (weights.empty()) {
        for (const MorphTarget& target : scene.meshes[scene.nodes[node].mesh].targets) weights.push_back(target.weight);
    }
    for (const Channel& channel : clip.channels) {
        if (channel.node == node && channel.property == Property::weights) sample_channel(channel, time, weights);
    }
    return weights;
}

inline Vec3 shown_vertex(const Primitive& primitive, size_t vertex, const std::vector<double>& weights,
                         const std::vector<Mat4>& matrices) {
    Vec3 morphed = primitive.positions[vertex];
    for (size_t target = 0; target < weights.size(); target++) {
        if (const Attribute* offsets = primitive.find(Semantic::position, 0, int(target)))
            morphed += weights[target] * vec3_at(*offsets, vertex);
    }
    const Attribute *joints = primitive.find(Semantic::joints), *shares = primitive.find(Semantic::weights);
    if (!joints) return transform_point(matrices[0], morphed);
    Vec4 sum(0);
    for (size_t link = 0; link < joints->width; link++)
        sum += shares->row(vertex)[link] * (matrices[size_t(joints->row(vertex)[link])] * Vec4(morphed, 1));
    return Vec3(sum) / sum.w;
}

// For each node, the vertices of its mesh in world space. An empty clip gives the rest pose.
inline std::vector<std::vector<Vec3>> shown_vertices(const Scene& scene, const Clip& clip = {}, double time = 0) {
    const std::vector<Mat4> world = world_matrices(scene.nodes, sample_pose(scene.nodes, clip, time));
    std::vector<std::vector<Vec3>> of_nodes(scene.nodes.size());
    for (size_t index = 0; index < scene.nodes.size(); index++) {
        const Node& node = scene.nodes[index];
        if (node.mesh < 0) continue;
        std::vector<Mat4> matrices = {world[index]};
        if (node.skin >= 0) {
            const Skin& skin = scene.skins[node.skin];
            matrices = skin.inverse_binds;
            for (size_t joint = 0; joint < matrices.size(); joint++)
                matrices[joint] = world[skin.joints[joint]] * matrices[joint];
        }
        const std::vector<double> weights = shown_weights(scene, int(index), clip, time);
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++)
                of_nodes[index].push_back(shown_vertex(primitive, vertex, weights, matrices));
        }
    }
    return of_nodes;
}

// The farthest that a vertex of either scene is from the nearest that the same node shows in the other.
inline double shown_gap(const Scene& source, const Scene& decoded, std::optional<size_t> clip = {}, double time = 0) {
    const auto ours = shown_vertices(source, clip ? source.clips.at(*clip) : Clip{}, time);
    const auto theirs = shown_vertices(decoded, clip ? decoded.clips.at(*clip) : Clip{}, time);
    double worst = 0;
    const auto measure = [&](const std::vector<Vec3>& from, const std::vector<Vec3>& to) {
        for (const Vec3& point : from) {
            double nearest = INFINITY;
            for (const Vec3& other : to) nearest = std::min(nearest, glm::distance(point, other));
            worst = std::max(worst, nearest);
        }
    };
    for (size_t node = 0; node < ours.size(); node++)
        measure(ours[node], theirs.at(node)), measure(theirs[node], ours[node]);
    return worst;
}

}  // namespace packer
