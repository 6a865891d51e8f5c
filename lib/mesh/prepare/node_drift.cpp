#include "lib/mesh/prepare/node_drift.h"

#include <algorithm>

#include "lib/measure/mesh_check.h"
#include "lib/nodes/round_binds.h"
#include "lib/nodes/round_nodes.h"

namespace packer {
namespace {

// A number's bits cost the same whichever error it serves, so each kind gets a share in proportion to its numbers.
double share_of_nodes(const std::vector<Node>& nodes, size_t point_count) {
    constexpr double numbers_per_node = 4, numbers_per_point = 3, largest_share = 0.1;
    const double own = numbers_per_node *
                       double(std::ranges::count_if(nodes, [](const Node& node) { return node.rest != Transform{}; }));
    return std::min(largest_share, (own + 1) / (own + 1 + numbers_per_point * double(point_count)));
}

}  // namespace

RoundedNodes::RoundedNodes(const Scene& source, const Scene& stored)
    : source_(source),
      stored_(stored),
      source_world_(world_matrices(source.nodes)),
      stored_world_(world_matrices(stored.nodes)) {
    constexpr double float_noise = 4 * std::numeric_limits<float>::epsilon();
    for (size_t index = 0; index < stored.nodes.size(); index++) {
        const Node& node = stored.nodes[index];
        const Mat4 above = node.parent < 0 ? Mat4(1) : stored_world_[node.parent];
        Noise noise = node.parent < 0 ? Noise{} : noise_[node.parent];
        const double offset = glm::distance(Vec3(stored_world_[index][3]), Vec3(above[3]));
        noise.shift += (noise.angle + (node.matrix ? float_noise : float_noise * float_noise)) * offset;
        if (Mat3(node.local_matrix()) != Mat3(1)) noise.angle += float_noise;
        noise_.push_back(noise);
    }
}

NodeDrift RoundedNodes::drift_of(const Family& family) const {
    NodeDrift drift;
    for (const Carrier& carrier : family.carriers) {
        const Mat4 source = source_world_[carrier.node] * carrier.bind(source_);
        const Mat4 stored = stored_world_[carrier.node] * carrier.bind(stored_);
        const double moved = farthest_image(stored - source, carrier.box);
        const Noise& noise = noise_[carrier.node];
        const double stretch = largest_stretch(Mat3(source)), arm = stretch * farthest_image(Mat4(1), carrier.box);
        const double by_nodes = noise.shift + noise.angle * arm;
        if (carrier.skin >= 0) {
            // Along a skeleton the errors of floats mostly cancel, and the verifier sees where they do not.
            const double to_bind_origin =
                largest_stretch(Mat3(source_world_[carrier.node])) * glm::length(Vec3(carrier.bind(source_)[3]));
            const double by_binds = std::numeric_limits<float>::epsilon() * (to_bind_origin + arm);
            drift.shift = std::max(drift.shift, moved);
            drift.noise = std::max(drift.noise, (by_nodes + by_binds) / 4);
            continue;
        }
        drift.shift = std::max(drift.shift, moved + by_nodes);
        drift.noise = std::max(drift.noise, by_nodes);
        if (!has_faithful_normals(Mat3(source))) continue;
        const Mat3 inverse = glm::inverse(Mat3(source));
        drift.distortion = std::max(drift.distortion, stretch * largest_stretch(inverse));
        drift.turn =
            std::max(drift.turn, glm::degrees(largest_stretch(Mat3(stored) * inverse - Mat3(1)) + noise.angle));
    }
    return drift;
}

void round_nodes_for_meshes(Scene& scene, double least_error, size_t point_count, const MeshOptions& options) {
    // No node turns further than would move a point at this shell's distance by the whole tolerance.
    constexpr double share_of_normal_error = 1.0 / 64, largest_share_beside_clips = 0.03;
    NodeRounding rounding = {least_error * share_of_nodes(scene.nodes, point_count)};
    if (!options.position_aims.empty())
        rounding.tolerance *= std::ranges::min(options.position_aims, {}, &PositionAim::share).share;
    if (options.node_rounding) {
        rounding = *options.node_rounding;
        rounding.tolerance = std::min(rounding.tolerance, least_error * largest_share_beside_clips);
    }
    if (rounding.tolerance == 0 || options.grid) return;
    const double normals_shell = rounding.tolerance / glm::radians(options.normal_error * share_of_normal_error);
    round_nodes(scene, rounding.tolerance, std::max(rounding.shell, normals_shell));
}

}  // namespace packer
