#include "lib/scene/scene.h"

#include <algorithm>

namespace packer {

const Attribute* Primitive::find(Semantic semantic, uint32_t set, int target) const {
    const auto found = std::ranges::find_if(attributes, [&](const Attribute& attribute) {
        return attribute.semantic == semantic && attribute.set == set && attribute.target == target;
    });
    return found == attributes.end() ? nullptr : &*found;
}

double Clip::start() const {
    double first = channels.empty() ? 0 : channels.front().times.front();
    for (const Channel& channel : channels) first = std::min(first, channel.times.front());
    return first;
}

double Clip::end() const {
    double last = start();
    for (const Channel& channel : channels) last = std::max(last, channel.times.back());
    return last;
}

std::vector<Mat4> world_matrices(const std::vector<Node>& nodes) {
    std::vector<Mat4> world;
    world.reserve(nodes.size());
    for (const Node& node : nodes) {
        world.push_back(node.parent < 0 ? node.local_matrix() : world[node.parent] * node.local_matrix());
    }
    return world;
}

std::vector<bool> shown_at_rest(const std::vector<Node>& nodes) {
    std::vector<bool> shown;
    shown.reserve(nodes.size());
    for (const Node& node : nodes) shown.push_back(node.visible && (node.parent < 0 || shown[node.parent]));
    return shown;
}

std::vector<Instance> instances_of(const Scene& scene) {
    std::vector<Instance> instances;
    if (scene.nodes.empty()) {
        for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) instances.push_back({-1, int(mesh)});
    }
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    for (size_t index = 0; index < scene.nodes.size(); index++) {
        const Node& node = scene.nodes[index];
        if (node.mesh >= 0) instances.push_back({int(index), node.mesh, node.skin >= 0 ? Mat4(1) : world[index]});
    }
    return instances;
}

size_t triangle_count(const Primitive& primitive) {
    return primitive.has_polygons() ? primitive.indices.size() - 2 * primitive.face_sizes.size() : 0;
}

size_t triangle_count(const Mesh& mesh) {
    size_t count = 0;
    for (const Primitive& primitive : mesh.primitives) count += triangle_count(primitive);
    return count;
}

size_t triangle_count(const Scene& scene) {
    size_t count = 0;
    for (const Instance& instance : instances_of(scene)) count += triangle_count(scene.meshes[instance.mesh]);
    return count;
}

size_t weight_count(const Scene& scene, const Node& node) {
    return node.weights.empty() && node.mesh >= 0 ? scene.meshes[node.mesh].targets.size() : node.weights.size();
}

}  // namespace packer
