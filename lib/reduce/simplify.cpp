#include "lib/reduce/simplify.h"

#include <fmt/format.h>

#include <utility>

#include "lib/base/parallel.h"
#include "lib/base/progress.h"
#include "lib/measure/clip_error.h"
#include "lib/reduce/joined_mesh.h"
#include "lib/reduce/thin_mesh.h"
#include "lib/remesh/meetings.h"
#include "lib/scene/linked_triangles.h"

namespace packer {
namespace {

// So many times the triangles that are wanted are still about as many. A level with more is not worth having.
constexpr double near_ratio = 1.2;

std::vector<MeshToThin> prepare_meshes(const Scene& scene, bool locks_borders) {
    std::vector<MeshToThin> meshes(scene.meshes.size());
    for (const Instance& instance : instances_of(scene)) meshes[instance.mesh].instances.push_back(instance);
    std::vector<Rim> rims(meshes.size());
    parallel_for(meshes.size(), [&](size_t index) {
        MeshToThin& mesh = meshes[index];
        mesh.joined = join_polygons(scene.meshes[index]);
        mesh.points = number_distinct(mesh.joined.positions.size(),
                                      [&](uint32_t vertex) { return mesh.joined.positions[vertex]; });
        mesh.joined.indices = without_stitches(mesh.joined.indices, mesh.points.numbers);
        mesh.joined.face_sizes.resize(mesh.joined.indices.size() / 3);
        rims[index] = rim_of(mesh.joined, mesh.points.numbers, mesh.instances);
    });
    std::vector<std::vector<uint32_t>> fixed = find_fixed_points(rims, locks_borders);
    for (size_t index = 0; index < meshes.size(); index++) meshes[index].fixed_points = std::move(fixed[index]);
    return meshes;
}

// The most that an instance lengthens anything, if the nodes do so much.
double stretch_of(const Scene& scene, const MeshToThin& mesh, const std::vector<double>& node_stretches) {
    double most = mesh.instances.empty() ? 1 : 0;
    for (const Instance& instance : mesh.instances) {
        const int skin = instance.node < 0 ? -1 : scene.nodes[instance.node].skin;
        if (skin < 0) most = std::max(most, instance.node < 0 ? 1 : node_stretches[instance.node]);
        for (size_t joint = 0; skin >= 0 && joint < scene.skins[skin].joints.size(); joint++) {
            const Skin& own = scene.skins[skin];
            most = std::max(most, node_stretches[own.joints[joint]] * largest_stretch(Mat3(own.inverse_binds[joint])));
        }
    }
    return most;
}

struct ThinnedMesh {
    Mesh mesh;
    double error;  // in its own units
};

struct ThinnedScene {
    std::vector<std::vector<ThinnedMesh>> of_meshes;
    std::vector<Coarsening> steps;
};

// `drawn` has for each mesh the triangles that the first step takes its share of.
ThinnedScene thin_scene(const Scene& scene, bool locks_borders, const ThinningSteps& steps,
                        std::span<const size_t> drawn) {
    const std::vector<MeshToThin> meshes = prepare_meshes(scene, locks_borders);
    ThinnedScene result{std::vector<std::vector<ThinnedMesh>>(meshes.size()), std::vector<Coarsening>(steps.count)};
    Progress progress("simplifying", meshes.size());
    parallel_for(meshes.size(), [&](size_t index) {
        for (const auto& [joined, error] : thin_mesh(scene, meshes[index], steps, drawn[index]))
            result.of_meshes[index].push_back({split_polygons(scene.meshes[index], joined), error});
        progress.advance();
    });
    const std::vector<double> at_rest = stretches_in_any_pose(scene.nodes, {}),
                              in_clips = stretches_in_any_pose(scene.nodes, scene.clips);
    for (size_t index = 0; index < meshes.size(); index++) {
        std::vector<ThinnedMesh>& own = result.of_meshes[index];
        const double stretch = stretch_of(scene, meshes[index], in_clips);
        size_t triangles = drawn[index];
        for (size_t level = 0; level < result.steps.size(); level++) {
            Coarsening& step = result.steps[level];
            step.triangles_before += triangles * meshes[index].instances.size();
            const double wanted = std::ceil(steps.share * double(triangles));
            if (level < own.size()) triangles = triangle_count(own[level].mesh);
            step.triangles += triangles * meshes[index].instances.size();
            if (!own.empty()) step.error = std::max(step.error, own[std::min(level, own.size() - 1)].error * stretch);
            if (level <= own.size() && double(triangles) > (level < own.size() ? near_ratio : 1) * wanted)
                step.left_out.push_back(scene.meshes[index].name);
        }
        // A game can tell how large a node is, but not how large a skin's joints make it.
        const double resting = stretch_of(scene, meshes[index], at_rest);
        for (ThinnedMesh& each : own)
            each.error *= meshes[index].joined.find(Semantic::joints) && resting > 0 ? stretch / resting : 1;
    }
    return result;
}

// Two digits, as they cost less to store.
double rounded_up(double error) {
    const double unit = std::pow(10, std::floor(std::log10(error)) - 1);
    return error > 0 ? std::ceil(error / unit) * unit : 0;
}

}  // namespace

std::vector<size_t> triangles_of_meshes(const Scene& scene) {
    std::vector<size_t> counts;
    counts.reserve(scene.meshes.size());
    for (const Mesh& mesh : scene.meshes) counts.push_back(triangle_count(mesh));
    return counts;
}

Coarsening simplify_meshes(Scene& scene, double share, bool locks_borders) {
    ThinnedScene thinned = thin_scene(scene, locks_borders, {1, share, 1}, triangles_of_meshes(scene));
    for (size_t index = 0; index < scene.meshes.size(); index++) {
        if (!thinned.of_meshes[index].empty()) scene.meshes[index] = std::move(thinned.of_meshes[index].front().mesh);
    }
    return thinned.steps.front();
}

std::vector<Coarsening> add_levels(Scene& scene, int count, bool locks_borders, std::span<const size_t> drawn) {
    ThinnedScene thinned = thin_scene(scene, locks_borders, {count, 0.5, 0.5 * near_ratio}, drawn);
    const size_t mesh_count = scene.meshes.size();
    std::vector<int> finer(mesh_count);
    std::iota(finer.begin(), finer.end(), 0);
    for (size_t level = 0; level < thinned.steps.size(); level++) {
        const size_t before = scene.meshes.size();
        for (size_t index = 0; index < mesh_count; index++) {
            if (level >= thinned.of_meshes[index].size()) continue;
            auto& [mesh, error] = thinned.of_meshes[index][level];
            mesh.name += fmt::format("_LOD{}", level + 1);
            mesh.level = {std::exchange(finer[index], int(scene.meshes.size())), rounded_up(error)};
            scene.meshes.push_back(std::move(mesh));
        }
        if (scene.meshes.size() == before) thinned.steps.resize(level + 1);
    }
    if (scene.nodes.empty() && scene.meshes.size() > mesh_count) {  // or else every level would be shown
        for (size_t mesh = 0; mesh < mesh_count; mesh++)
            scene.nodes.push_back({.name = scene.meshes[mesh].name, .mesh = int(mesh)});
    }
    return thinned.steps;
}

}  // namespace packer
