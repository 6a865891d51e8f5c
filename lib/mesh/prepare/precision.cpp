#include "lib/mesh/prepare/precision.h"

#include <algorithm>
#include <cmath>

#include "formats/codec/mesh/surface.h"
#include "lib/measure/mesh_check.h"
#include "lib/mesh/prepare/regions.h"
#include "lib/nodes/round_nodes.h"
#include "lib/scene/faces.h"

namespace packer {
namespace {

constexpr int default_bits = 12;

// Without a precision option, a part keeps its shape by having at least this many cells along its median edge and
// across its longest side. Ordinary models have more at 12 bits.
constexpr double cells_per_edge = 8, cells_per_part = 64;

// An error that the encoder picks itself is never finer than this, which floats can still hold.
double least_own_error(const Family& family, double node_noise) {
    constexpr double epsilon = std::numeric_limits<float>::epsilon(), room = 8;
    const double farthest = glm::length(glm::max(-family.box.low, family.box.high));
    const double span = family.exact_as_floats ? farthest / 4 : family.box.longest_side() + room * family.morph_reach;
    return span * family.stretch * epsilon + room * node_noise;
}

double error_of_bits(int bits, double side) { return side / (std::exp2(bits) - 1) * half_diagonal; }

// The error of each point if no primitive has one of its own.
std::vector<double> general_errors(const Family& family, const Selection& selection, const MeshOptions& options,
                                   double node_noise) {
    const double side = selection.longest_side;
    double error = error_of_bits(options.bits.value_or(default_bits), side);
    if (options.error) error = options.error->resolve(side, selection.scene.unit);
    if (options.grid) error = options.grid->resolve(side, selection.scene.unit) * half_diagonal;
    std::vector<double> errors(family.points.size(), error);
    if (options.bits || options.error || options.grid || !options.mesh_errors.empty()) return errors;

    const Regions regions = find_regions(family);
    const double least = least_own_error(family, node_noise);
    for (size_t point = 0; point < errors.size(); point++) {
        const Region& region = regions.list[regions.of_point[point]];
        if (region.median_edge == 0) continue;
        const double shapely_cell = std::min(region.median_edge / cells_per_edge, region.size / cells_per_part);
        const double local = options.detail ? region.median_edge * *options.detail / 100 : shapely_cell * half_diagonal;
        const double own = std::max(local * family.stretch, least);
        errors[point] = options.detail ? own : std::min(own, error);
    }
    return errors;
}

// A number's bits cost the same whichever error it serves, so each kind gets a share in proportion to its numbers.
double share_of_nodes(const std::vector<Node>& nodes, size_t point_count) {
    constexpr double numbers_per_node = 4, numbers_per_point = 3, largest_share = 0.1;
    const double own = numbers_per_node *
                       double(std::ranges::count_if(nodes, [](const Node& node) { return node.rest != Transform{}; }));
    return std::min(largest_share, (own + 1) / (own + 1 + numbers_per_point * double(point_count)));
}

}  // namespace

std::vector<double> point_errors(const Family& family, const Selection& selection, const MeshOptions& options,
                                 double node_noise) {
    const std::vector<double> general = general_errors(family, selection, options, node_noise);
    std::vector<double> errors(general.size(), std::numeric_limits<double>::infinity());
    for (const Member& member : family.members) {
        for (const uint32_t point : member.point_of_vertex) {
            if (point != pk::none)
                errors[point] = std::min(errors[point], member.traits.error.value_or(general[point]));
        }
    }
    return errors;
}

RoundedNodes::RoundedNodes(Scene& scene, double least_error, size_t point_count, double normal_error)
    : source_world_(world_matrices(scene.nodes)) {
    // No node turns further than would move a point at this shell's distance by the whole tolerance.
    constexpr double share_of_normal_error = 1.0 / 64;
    const double tolerance = least_error * share_of_nodes(scene.nodes, point_count);
    if (tolerance > 0) round_nodes(scene, tolerance, tolerance / glm::radians(normal_error * share_of_normal_error));
    stored_world_ = world_matrices(scene.nodes);

    constexpr double float_noise = 4 * std::numeric_limits<float>::epsilon();
    for (size_t index = 0; index < scene.nodes.size(); index++) {
        const Node& node = scene.nodes[index];
        const Mat4 above = node.parent < 0 ? Mat4(1) : stored_world_[node.parent];
        Noise noise = node.parent < 0 ? Noise{} : noise_[node.parent];
        const double offset = glm::distance(Vec3(stored_world_[index][3]), Vec3(above[3]));
        noise.shift += (noise.angle + (node.matrix ? float_noise : float_noise * float_noise)) * offset;
        if (Mat3(node.local_matrix()) != Mat3(1)) noise.angle += float_noise;
        noise_.push_back(noise);
        skinned_.push_back(node.skin >= 0);
    }
}

NodeDrift RoundedNodes::drift_of(const Family& family) const {
    const Vec3 low = family.box.low - family.morph_reach, high = family.box.high + family.morph_reach;
    NodeDrift drift;
    for (const Instance& instance : family.instances) {
        if (instance.node < 0 || skinned_[instance.node]) continue;
        const Mat4 &source = source_world_[instance.node], &stored = stored_world_[instance.node];
        const Noise& noise = noise_[instance.node];
        const double stretch = largest_stretch(Mat3(source));
        for (int corner = 0; corner < 8; corner++) {
            const Vec3 point(corner & 1 ? high.x : low.x, corner & 2 ? high.y : low.y, corner & 4 ? high.z : low.z);
            const double moved = glm::length(transform_point(stored - source, point));
            drift.shift = std::max(drift.shift, moved + noise.shift + noise.angle * stretch * glm::length(point));
        }
        if (!has_faithful_normals(Mat3(source))) continue;
        const Mat3 inverse = glm::inverse(Mat3(source));
        drift.distortion = std::max(drift.distortion, stretch * largest_stretch(inverse));
        drift.turn =
            std::max(drift.turn, glm::degrees(largest_stretch(Mat3(stored) * inverse - Mat3(1)) + noise.angle));
    }
    return drift;
}

}  // namespace packer
