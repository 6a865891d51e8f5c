#include "lib/reduce/reduce.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "lib/base/parallel.h"
#include "lib/base/wording.h"
#include "lib/reduce/prune.h"
#include "lib/reduce/simplify.h"
#include "lib/scene/length.h"

namespace packer {
namespace {

// A vertex's joints with their shares of its weight, heaviest first.
std::vector<std::pair<double, double>> heaviest_links(std::span<const double> joints, std::span<const double> weights) {
    std::map<double, double> of_joint;
    double total = 0;
    for (size_t link = 0; link < joints.size(); link++) {
        if (!(weights[link] > 0)) continue;
        of_joint[joints[link]] += weights[link];
        total += weights[link];
    }
    std::vector<std::pair<double, double>> links;
    links.reserve(of_joint.size());
    for (const auto& [joint, weight] : of_joint) links.emplace_back(joint, weight / total);
    std::ranges::stable_sort(links, std::greater(), [](const auto& link) { return link.second; });
    return links;
}

void limit_weights(Primitive& primitive, uint32_t most, ReductionReport& report) {
    const auto joints = std::ranges::find(primitive.attributes, Semantic::joints, &Attribute::semantic);
    const auto weights = std::ranges::find(primitive.attributes, Semantic::weights, &Attribute::semantic);
    if (joints == primitive.attributes.end() || weights == primitive.attributes.end()) return;
    if (weights->width <= most || joints->width != weights->width) return;
    std::vector<double> kept_joints, kept_weights;
    for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
        std::vector<std::pair<double, double>> links = heaviest_links(joints->row(vertex), weights->row(vertex));
        double dropped = 0;
        for (size_t link = most; link < links.size(); link++) dropped += links[link].second;
        report.vertices_with_fewer_weights += links.size() > most;
        report.dropped_weight = std::max(report.dropped_weight, dropped);
        links.resize(most);
        for (const auto& [joint, weight] : links) {
            kept_joints.push_back(joint);
            kept_weights.push_back(weight / (1 - dropped));
        }
    }
    joints->values = std::move(kept_joints);
    weights->values = std::move(kept_weights);
    joints->width = weights->width = most;
}

// Simplifies each of `meshes`, which stand for the scene's, and returns the worst error in world space. Where there is
// more than one primitive, open borders may be where they meet, so those stay.
double simplify_all(const Scene& scene, std::span<Mesh> meshes, double share) {
    const bool locks_borders = meshes.size() > 1 || (!meshes.empty() && meshes.front().primitives.size() > 1);
    std::vector<double> errors(meshes.size());
    parallel_for(meshes.size(), [&](size_t mesh) { errors[mesh] = simplify_mesh(meshes[mesh], share, locks_borders); });
    double worst = 0;
    for (const Instance& instance : instances_of(scene))
        worst = std::max(worst, errors[instance.mesh] * largest_stretch(Mat3(instance.world)));
    return worst;
}

// Each level is made from the full mesh, so that its error is against that.
void add_levels(Scene& scene, int count, ReductionReport& report) {
    const std::vector<Mesh> full = scene.meshes;
    if (scene.nodes.empty()) {  // or else every level would be shown
        for (size_t mesh = 0; mesh < full.size(); mesh++)
            scene.nodes.push_back({.name = full[mesh].name, .mesh = int(mesh)});
    }
    for (int level = 1; level <= count; level++) {
        std::vector<Mesh> coarser = full;
        report.lod_errors.push_back(simplify_all(scene, coarser, std::exp2(-level)));
        for (Mesh& mesh : coarser) {
            mesh.name += fmt::format("_LOD{}", level);
            scene.meshes.push_back(std::move(mesh));
        }
    }
}

}  // namespace

std::vector<std::string> ReductionReport::describe(std::optional<double> metres_per_unit) const {
    std::vector<std::string> lines;
    if (!pruned_joints.empty())
        lines.push_back(
            fmt::format("pruned {}: {}", counted(pruned_joints.size(), "joint"), fmt::join(pruned_joints, ", ")));
    if (vertices_with_fewer_weights > 0) {
        lines.push_back(fmt::format("{} of the vertices lost weights, at most {:.2g}% of their whole",
                                    with_commas(vertices_with_fewer_weights), 100 * dropped_weight));
    }
    if (simplify_error > 0)
        lines.push_back("simplifying added an error of about " + format_length(simplify_error, metres_per_unit));
    for (size_t level = 0; level < lod_errors.size(); level++) {
        lines.push_back(fmt::format("level {} adds an error of about {}", level + 1,
                                    format_length(lod_errors[level], metres_per_unit)));
    }
    return lines;
}

ReductionReport reduce_scene(Scene& scene, const Reductions& reductions) {
    ReductionReport report;
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (reductions.max_weights) limit_weights(primitive, uint32_t(*reductions.max_weights), report);
        }
    }
    if (reductions.simplify.value_or(1) < 1)
        report.simplify_error = simplify_all(scene, scene.meshes, *reductions.simplify);
    if (reductions.prune) report.pruned_joints = prune_joints(scene);
    if (reductions.lods > 0) add_levels(scene, reductions.lods, report);
    return report;
}

}  // namespace packer
