#include "lib/pack/divide.h"

#include <algorithm>

#include "lib/anim/plan_clips.h"
#include "lib/anim/shell_limits.h"
#include "lib/base/glob.h"
#include "lib/base/parallel.h"
#include "lib/container/write.h"
#include "lib/measure/posed_error.h"
#include "lib/mesh/prepare/snapped_scene.h"
#include "lib/nodes/round_nodes.h"
#include "lib/pack/probes.h"

namespace packer {
namespace {

// A rest pose is a few numbers, so its rate is low.
constexpr double node_share = 0.03;

double heaviest(const std::vector<double>& weights) {
    return weights.empty() ? 1 : std::max(1.0, std::ranges::max(weights));
}

ClipLimits shells_at(const Asset& asset, double error) {
    AnimOptions options = asset.options.anim;
    options.error = {error};
    return asset.scene.clips.empty() ? ClipLimits{} : shell_limits(asset.scene, options);
}

std::vector<bool> nodes_with_asked_shells(const Asset& asset) {
    const AnimOptions& options = asset.options.anim;
    std::vector<bool> asked;
    for (const Node& node : asset.scene.nodes) {
        asked.push_back(options.shell || std::ranges::any_of(options.joints, [&](const NamedLength& joint) {
                            return matches_glob(joint.glob, node.name);
                        }));
    }
    return asked;
}

// About what all clips cost at these limits, from every few of them.
double quick_clip_bytes(const Scene& scene, const ClipLimits& limits, Encoding encoding) {
    constexpr size_t clips_to_try = 8;
    Scene sample = {.nodes = bare_nodes(scene)};
    size_t all_values = 0, sample_values = 0;
    for (size_t index = 0; index < scene.clips.size(); index++) {
        const bool tried = index % (1 + scene.clips.size() / clips_to_try) == 0;
        if (tried) sample.clips.push_back(scene.clips[index]);
        for (const Channel& channel : scene.clips[index].channels) {
            all_values += channel.values.size();
            sample_values += tried ? channel.values.size() : 0;
        }
    }
    encoding.effort = 0;
    const size_t with = draft_pk(sample, plan_clips(sample, sample.nodes, limits, encoding), encoding).size();
    return double(with - std::min(with, draft_pk(sample, {}, encoding).size())) * double(all_values) /
           double(std::max<size_t>(sample_values, 1));
}

// For each mesh, the farthest that rounding it alone moves a vertex, at rest and at some times of each clip.
std::vector<double> rounding_errors(const Scene& scene, const MeshOptions& options) {
    constexpr size_t times_in_all = 400, least_times_per_clip = 4;
    const Scene snapped = snap_meshes(scene, options);
    std::vector<PairedVertices> vertices(scene.meshes.size());
    parallel_for(vertices.size(), [&](size_t mesh) {
        for (size_t index = 0; index < scene.meshes[mesh].primitives.size(); index++) {
            const Primitive &ours = scene.meshes[mesh].primitives[index],
                            &theirs = snapped.meshes[mesh].primitives[index];
            const std::vector<bool> used = vertices_in_faces(ours);
            for (size_t vertex = 0; vertex < used.size(); vertex++) {
                if (used[vertex]) vertices[mesh].add(ours, vertex, theirs, vertex);
            }
        }
    });
    std::vector<InstancePair> pairs;
    for (const Instance& instance : instances_of(scene)) pairs.push_back({instance, instance, size_t(instance.mesh)});
    const PosedMeasure measure(scene, snapped, std::move(pairs), std::move(vertices));
    std::vector<double> errors = measure.by_mesh(measure.at_rest());
    const auto add = [&](const PairErrors& found) {
        std::ranges::transform(errors, measure.by_mesh(found), errors.begin(), std::ranges::max);
    };
    for (const Clip& clip : scene.clips)
        add(measure.in_clip(clip, play(scene, clip), least_times_per_clip + times_in_all / scene.clips.size()));
    return errors;
}

// Scales and morphs magnify the error of a position, so each mesh's is lowered until what is seen meets its target.
void fit_positions(const Scene& scene, const std::vector<double>& targets, MeshOptions& options) {
    constexpr int exact_skin_bits = 16;
    MeshOptions trial = options;
    trial.parts.clear();
    trial.skin_bits = exact_skin_bits;
    const std::vector<double> seen = rounding_errors(scene, trial);
    for (size_t mesh = 0; mesh < targets.size(); mesh++) {
        if (seen[mesh] > targets[mesh]) options.mesh_errors[mesh] *= targets[mesh] / seen[mesh];
    }
}

// A --part may tighten the bound on posed vertices, but not loosen it.
void limit_parts(const Scene& scene, MeshOptions& options) {
    for (NamedLength& part : options.parts) {
        const double asked = part.length.resolve(longest_side(scene), scene.unit);
        part.length = {std::min(asked, std::ranges::min(options.mesh_errors))};
    }
}

// Adds bits to the skin weights until each mesh meets its target, and returns what the meshes then reach.
std::vector<double> fit_skin_weights(const Scene& scene, const std::vector<double>& targets, MeshOptions& options) {
    constexpr int most_bits = 16;
    for (;;) {
        std::vector<double> seen = rounding_errors(scene, options);
        double excess = 0;
        for (size_t mesh = 0; mesh < targets.size(); mesh++) excess = std::max(excess, seen[mesh] / targets[mesh]);
        if (excess <= 1 || scene.skins.empty() || options.skin_bits >= most_bits) return seen;
        options.skin_bits = std::min(most_bits, options.skin_bits + int(std::ceil(std::log2(excess))));
    }
}

// Rounds the nodes within their share of the tightest limit, and returns that tolerance.
double round_rest_pose(const Asset& asset, double tightest, Division& division) {
    double shell = 0;
    for (const Probe& probe : division.shells.probes) {
        tightest = std::min(tightest, probe.limit);
        if (probe.unscaled) shell = std::max(shell, glm::length(probe.position));
    }
    const double tolerance = node_share * tightest / heaviest(asset.clip_weights);
    round_nodes(division.scene, tolerance, shell);
    division.mesh.fixed_nodes = true;
    return tolerance;
}

// What each mesh's vertices leave of its limit for the curves.
std::vector<double> fit_meshes(const Asset& asset, const std::vector<double>& limits, const Shares& shares,
                               const Tightening& tightening, MeshOptions& options) {
    const Scene& scene = asset.scene;
    const std::vector<bool> moving = moving_meshes(scene);
    std::vector<double> position_targets, targets;
    for (size_t mesh = 0; mesh < limits.size(); mesh++) {
        const double limit =
            limits[mesh] * tightening.of_meshes[mesh] / (moving[mesh] ? heaviest(asset.clip_weights) : 1);
        position_targets.push_back(limit * (moving[mesh] ? shares.positions : 1));
        targets.push_back(limit * (moving[mesh] ? shares.positions + shares.skin_weights : 1));
    }
    options.error.reset();
    options.mesh_errors = position_targets;
    if (asset.recipe_items || !asset.has_geometry()) return limits;

    fit_positions(scene, position_targets, options);
    limit_parts(scene, options);
    std::vector<double> left = fit_skin_weights(scene, targets, options);
    constexpr double least_for_curves = 0.1;  // coarse skin weights may take more; measuring the result then tells
    for (size_t mesh = 0; mesh < limits.size(); mesh++)
        left[mesh] = std::max(limits[mesh] - left[mesh], least_for_curves * limits[mesh]);
    return left;
}

Division divide_among_clips(const Asset& asset) {
    // Of the error, what rounding the rest pose may take. Tuned on motion capture and game characters.
    constexpr double rest_pose_share = 0.15;
    const Scene& scene = asset.scene;
    Division division{{.name = scene.name, .nodes = scene.nodes, .extras = scene.extras, .gltf = scene.gltf}};
    division.shells = division.clips = shell_limits(scene, asset.options.anim);
    double limit = std::numeric_limits<double>::infinity(), shell = 0;
    for (const Probe& probe : division.shells.probes)
        limit = std::min(limit, probe.limit), shell = std::max(shell, glm::length(probe.position));
    round_nodes(division.scene, limit * rest_pose_share, shell);
    return division;
}

}  // namespace

std::vector<Node> bare_nodes(const Scene& scene) {
    std::vector<Node> nodes;
    for (const Node& node : scene.nodes) {
        nodes.push_back({.parent = node.parent, .rest = node.rest, .matrix = node.matrix, .weights = node.weights});
        if (!node.weights.empty() || node.mesh < 0) continue;
        for (const MorphTarget& target : scene.meshes[node.mesh].targets) nodes.back().weights.push_back(target.weight);
    }
    return nodes;
}

Shares choose_shares(const Asset& asset, double error, const Encoding& encoding) {
    // Bytes saved when an error grows e-fold: for each distinct position or offset and each free skin weight, and as a
    // share of a quick encoding's clips. Measured on skinned characters; the total changes little near its least.
    constexpr double position_rate = 0.35, weight_rate = 0.18, curve_rate = 0.3;
    constexpr double least_share = 0.03, most_share = 0.7;
    const Scene& scene = asset.scene;
    const std::vector<bool> moving = moving_meshes(scene);
    if (!asset.has_stored_meshes() || std::ranges::count(moving, true) == 0) return {};
    double positions = 0, weights = 0;
    for (size_t mesh = 0; mesh < scene.meshes.size(); mesh++) {
        const MovingVertices vertices = moving[mesh] ? moving_vertices(scene.meshes[mesh]) : MovingVertices{};
        positions += position_rate * double(vertices.positions.size() + vertices.offsets.size());
        weights +=
            weight_rate * double(vertices.links.size() - std::min(vertices.links.size(), vertices.positions.size()));
    }
    const ClipLimits limits = vertex_limits(scene, std::vector(scene.meshes.size(), error), shells_at(asset, error),
                                            nodes_with_asked_shells(asset));
    const double total = positions + weights + curve_rate * quick_clip_bytes(scene, limits, encoding) + 1;
    Shares shares{std::max(positions / total, least_share),
                  scene.skins.empty() ? 0 : std::max(weights / total, least_share)};
    const double excess = std::max(1.0, (shares.positions + shares.skin_weights) / most_share);
    return {shares.positions / excess, shares.skin_weights / excess};
}

Division divide_error(const Asset& asset, std::optional<double> error, const Shares& shares,
                      const Tightening& tightening) {
    // Without clips nothing shows what the weights need, so they get the bits of `packer mesh`.
    constexpr int fewest_skin_bits = 5;
    const Scene& scene = asset.scene;
    Division division{scene, asset.options.mesh};
    if (division.mesh.skin_bits == InputOptions::automatic_skin_bits) {
        division.mesh.skin_bits = error && !scene.clips.empty() ? fewest_skin_bits : MeshOptions{}.skin_bits;
    }
    if (asset.options.content == Content::clips) return divide_among_clips(asset);
    if (!error) {
        division.mesh.fixed_nodes = !scene.clips.empty();
        if (scene.clips.empty()) return division;
        division.mesh.keep = division.mesh.keep.with(Kept::nodes);
        division.clips = shell_limits(scene, asset.options.anim);
        for (const double weight : asset.clip_weights) division.clips.clip_factors.push_back(1 / weight);
        division.shells = division.clips;
        return division;
    }

    if (asset.is_static() && !asset.recipe_items) {
        division.mesh.error.reset();
        for (const double weight : asset.mesh_weights) division.mesh.mesh_errors.push_back(*error / weight);
        return division;
    }

    division.mesh.keep = division.mesh.keep.with(Kept::nodes);
    division.shells = shells_at(asset, *error);
    const double tolerance = round_rest_pose(asset, *error / heaviest(asset.mesh_weights), division);
    std::vector<double> limits;
    for (const double weight : asset.mesh_weights) limits.push_back(*error / weight - tolerance);
    const std::vector<double> left = fit_meshes(asset, limits, shares, tightening, division.mesh);
    if (scene.clips.empty()) return division;

    division.clips = asset.has_geometry() ? vertex_limits(scene, left, division.shells, nodes_with_asked_shells(asset))
                                          : division.shells;
    division.shells = division.clips;
    if (!asset.recipe_items) std::erase_if(division.shells.probes, [&](const Probe& probe) { return !probe.unscaled; });
    const double spent = shares.positions + shares.skin_weights;
    for (size_t clip = 0; clip < scene.clips.size(); clip++) {
        // A heavy clip's curves get what the vertices, which are as fine as the heaviest needs, leave of its limit.
        const double factor = 1 / asset.clip_weights[clip];
        division.shells.clip_factors.push_back(factor);
        division.clips.clip_factors.push_back(factor * (factor < 1 ? 1 - spent : 1) * tightening.of_clips[clip]);
    }
    return division;
}

}  // namespace packer
