#include "lib/pack/extents.h"

#include <algorithm>

#include "lib/measure/clip_error.h"
#include "lib/nodes/round_binds.h"
#include "lib/scene/bounds.h"

namespace packer {
namespace {

// For each node, the most that its world matrix ever lengthens anything.
std::vector<double> stretches_in_all_clips(const Scene& scene) {
    std::vector<double> stretches = largest_stretches(scene.nodes, {});
    for (const Clip& clip : scene.clips)
        std::ranges::transform(stretches, largest_stretches(scene.nodes, clip), stretches.begin(), std::ranges::max);
    return stretches;
}

std::vector<double> distances_of_nodes(const Scene& scene, const std::vector<double>& stretches) {
    std::vector<double> distances;
    for (const Node& node : scene.nodes) distances.push_back(glm::length(Vec3(node.local_matrix()[3])));
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != Property::translation) continue;
            const size_t rows = channel.rows_per_key();
            for (size_t key = 0; key < channel.times.size(); key++) {
                const double* row = &channel.values[3 * (key * rows + rows / 2)];
                distances[channel.node] = std::max(distances[channel.node], std::hypot(row[0], row[1], row[2]));
            }
        }
    }
    for (size_t node = 0; node < distances.size(); node++) {
        const int parent = scene.nodes[node].parent;
        if (parent >= 0) distances[node] = distances[parent] + distances[node] * stretches[parent];
    }
    return distances;
}

}  // namespace

Extents extents_of(const Scene& scene) {
    const std::vector<double> stretches = stretches_in_all_clips(scene), zeros(scene.meshes.size());
    Extents extents{distances_of_nodes(scene, stretches), {}, zeros, zeros, zeros};
    const std::vector<double> resting = largest_stretches(unhidden(scene.nodes), {});
    for (size_t node = 0; node < resting.size(); node++)
        extents.node_growths.push_back(std::fmax(1.0, stretches[node] / resting[node]));
    std::vector<double> most_in_clips = zeros, most_at_rest = zeros;
    std::vector<Box> boxes;
    for (const Mesh& mesh : scene.meshes) boxes.push_back(mesh_bounds(mesh));
    for (const Instance& instance : instances_of(scene)) {
        const Box& box = boxes[instance.mesh];
        if (box.empty()) continue;
        double &distance = extents.mesh_distances[instance.mesh], size = INFINITY;
        const auto carry = [&](int node, const Mat4& bind) {
            const double stretch = node < 0 ? 1 : stretches[node], start = node < 0 ? 0 : extents.node_distances[node];
            distance = std::max(distance, start + stretch * farthest_image(bind, box));
            const double by_bind = largest_stretch(Mat3(bind));
            most_in_clips[instance.mesh] = std::max(most_in_clips[instance.mesh], stretch * by_bind);
            most_at_rest[instance.mesh] =
                std::max(most_at_rest[instance.mesh], (node < 0 ? 1 : resting[node]) * by_bind);
            // One joint that swells does not make a whole body larger.
            size = std::min(size, stretch * by_bind * box.longest_side());
        };
        if (instance.node < 0 || scene.nodes[instance.node].skin < 0) {
            carry(instance.node, Mat4(1));
        } else {
            const Skin& skin = scene.skins[scene.nodes[instance.node].skin];
            for (size_t joint = 0; joint < skin.joints.size(); joint++)
                carry(skin.joints[joint], skin.inverse_binds[joint]);
        }
        extents.mesh_sizes[instance.mesh] = std::max(extents.mesh_sizes[instance.mesh], size);
    }
    for (size_t mesh = 0; mesh < zeros.size(); mesh++)
        extents.mesh_growths[mesh] = std::fmax(1.0, most_in_clips[mesh] / most_at_rest[mesh]);
    return extents;
}

}  // namespace packer
