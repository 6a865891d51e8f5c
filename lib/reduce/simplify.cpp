#include "lib/reduce/simplify.h"

#include <fmt/format.h>

#include <utility>

#include "lib/base/parallel.h"
#include "lib/base/progress.h"
#include "lib/reduce/joined_mesh.h"
#include "lib/reduce/thin_mesh.h"
#include "lib/remesh/meetings.h"
#include "lib/scene/linked_triangles.h"
#include "lib/scene/posing.h"

namespace packer {
namespace {

// A level with more than this share of the last one's triangles is not worth having.
constexpr double fullest_level = 0.6;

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
    const std::vector<std::vector<uint32_t>> meetings = find_meetings(rims);
    for (size_t index = 0; index < meshes.size(); index++)
        meshes[index].fixed_points = locks_borders ? rims[index].points : meetings[index];
    return meshes;
}

// The most that an instance lengthens anything at rest.
double stretch_of(const Scene& scene, const MeshToThin& mesh, const std::vector<Mat4>& world) {
    double most = mesh.instances.empty() ? 1 : 0;
    for (const Instance& instance : mesh.instances) {
        const Stance stance = stance_of(scene, instance, world);
        for (const Mat4& matrix : stance.joints.empty() ? std::vector{stance.world} : stance.joints)
            most = std::max(most, largest_stretch(Mat3(matrix)));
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

ThinnedScene thin_scene(const Scene& scene, bool locks_borders, int count, double share, double fullest) {
    const std::vector<MeshToThin> meshes = prepare_meshes(scene, locks_borders);
    ThinnedScene result{std::vector<std::vector<ThinnedMesh>>(meshes.size()), std::vector<Coarsening>(count)};
    Progress progress("simplifying", meshes.size());
    parallel_for(meshes.size(), [&](size_t index) {
        for (const auto& [joined, error] : thin_mesh(scene, meshes[index], count, share, fullest))
            result.of_meshes[index].push_back({split_polygons(scene.meshes[index], joined), error});
        progress.advance();
    });
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    for (size_t index = 0; index < meshes.size(); index++) {
        const std::vector<ThinnedMesh>& own = result.of_meshes[index];
        const double stretch = stretch_of(scene, meshes[index], world);
        size_t triangles = triangle_count(scene.meshes[index]);
        for (size_t level = 0; level < result.steps.size(); level++) {
            Coarsening& step = result.steps[level];
            step.triangles_before += triangles * meshes[index].instances.size();
            if (level < own.size()) triangles = triangle_count(own[level].mesh);
            step.triangles += triangles * meshes[index].instances.size();
            if (!own.empty()) step.error = std::max(step.error, own[std::min(level, own.size() - 1)].error * stretch);
            if (level == own.size() && triangles > 0) step.left_out.push_back(scene.meshes[index].name);
        }
    }
    return result;
}

// Two digits, as they cost less to store.
double rounded_up(double error) {
    const double unit = std::pow(10, std::floor(std::log10(error)) - 1);
    return error > 0 ? std::ceil(error / unit) * unit : 0;
}

}  // namespace

Coarsening simplify_meshes(Scene& scene, double share, bool locks_borders) {
    ThinnedScene thinned = thin_scene(scene, locks_borders, 1, share, 1);
    for (size_t index = 0; index < scene.meshes.size(); index++) {
        if (!thinned.of_meshes[index].empty()) scene.meshes[index] = std::move(thinned.of_meshes[index].front().mesh);
    }
    return thinned.steps.front();
}

std::vector<Coarsening> add_levels(Scene& scene, int count, bool locks_borders) {
    ThinnedScene thinned = thin_scene(scene, locks_borders, count, 0.5, fullest_level);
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
