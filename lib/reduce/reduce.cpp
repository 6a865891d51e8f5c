#include "lib/reduce/reduce.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "lib/base/wording.h"
#include "lib/reduce/prune.h"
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

void add_coarsening(Coarsening& all, const Coarsening& more) {
    all.triangles_before += more.triangles_before;
    all.triangles += more.triangles;
    all.error = std::max(all.error, more.error);
    std::ranges::copy(more.left_out, std::back_inserter(all.left_out));
}

std::string describe_meshes(std::vector<std::string> names) {
    constexpr size_t most_named = 4;
    const size_t count = names.size();
    std::erase(names, "");
    if (names.size() > most_named) names.resize(most_named), names.emplace_back("...");
    return counted(count, "mesh", "meshes") + (names.empty() ? "" : fmt::format(" ({})", fmt::join(names, ", ")));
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
    const auto describe_step = [&](const std::string& what, const Coarsening& step) {
        lines.push_back(fmt::format("{} {}, within {} of the surface", what, counted(step.triangles, "triangle"),
                                    format_length(step.error, metres_per_unit)));
    };
    if (simplified)
        describe_step(fmt::format("simplified from {} to", with_commas(simplified->triangles_before)), *simplified);
    if (simplified && !simplified->left_out.empty())
        lines.push_back(
            fmt::format("more triangles than asked in {}: fewer would not keep the shape, seams and creases",
                        describe_meshes(simplified->left_out)));
    for (size_t level = 0; level < levels.size(); level++) {
        const Coarsening& step = levels[level];
        if (step.triangles < step.triangles_before) describe_step(fmt::format("level {} has", level + 1), step);
        if (!step.left_out.empty()) {
            lines.push_back(
                fmt::format("no level {} for {}: half the triangles would not keep the shape, seams and creases",
                            level + 1, describe_meshes(step.left_out)));
        }
    }
    return lines;
}

void ReductionReport::add(const ReductionReport& other) {
    pruned_joints.insert(pruned_joints.end(), other.pruned_joints.begin(), other.pruned_joints.end());
    vertices_with_fewer_weights += other.vertices_with_fewer_weights;
    dropped_weight = std::max(dropped_weight, other.dropped_weight);
    if (other.simplified)
        simplified ? add_coarsening(*simplified, *other.simplified) : void(simplified = other.simplified);

    // An input stays as its last level is.
    const auto level_of = [](const std::vector<Coarsening>& list, size_t level) {
        return level < list.size() ? list[level]
               : list.empty()      ? Coarsening()
                                   : Coarsening{list.back().triangles, list.back().triangles, list.back().error};
    };
    std::vector<Coarsening> sums;
    for (size_t level = 0; level < std::max(levels.size(), other.levels.size()); level++)
        add_coarsening(sums.emplace_back(level_of(levels, level)), level_of(other.levels, level));
    levels = std::move(sums);
}

void reduce_skins(Scene& scene, const Reductions& reductions, ReductionReport& report) {
    for (Mesh& mesh : scene.meshes) {
        for (Primitive& primitive : mesh.primitives) {
            if (reductions.max_weights) limit_weights(primitive, uint32_t(*reductions.max_weights), report);
        }
    }
    if (reductions.prune) report.pruned_joints = prune_joints(scene);
}

void reduce_faces(Scene& scene, const Reductions& reductions, bool locks_borders, ReductionReport& report,
                  const std::function<std::vector<size_t>(const Scene&)>& count_drawn) {
    if (reductions.simplify.value_or(1) < 1)
        report.simplified = simplify_meshes(scene, *reductions.simplify, locks_borders);
    if (reductions.lods > 0) report.levels = add_levels(scene, reductions.lods, locks_borders, count_drawn(scene));
}

}  // namespace packer
