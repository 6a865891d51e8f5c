#include "lib/anim/camera_limits.h"

#include <algorithm>
#include <map>

#include "lib/measure/mesh_error.h"
#include "lib/scene/bounds.h"
#include "lib/scene/gltf_properties.h"
#include "lib/scene/sampling.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

constexpr double unseen_share_of_picture = 1.0 / 4096;
constexpr double finest_turn = 0x1p-18;  // radians; quaternions of floats hold little more

// What a camera looks at is in another file if this one has no geometry. It is taken to be this many near planes away.
constexpr double usual_nearest = 10, usual_farthest = 100;

// Where each of some nodes is at rest, and at some times of each clip.
void follow_paths(const Scene& scene, std::map<int, std::vector<Vec3>>& paths) {
    constexpr int times_per_clip = 64;
    const auto note = [&](const std::vector<Mat4>& world) {
        for (auto& [node, path] : paths) path.emplace_back(world[node][3]);
    };
    note(world_matrices(scene.nodes));
    for (const Clip& clip : scene.clips) {
        for (int step = 0; step <= times_per_clip; step++) {
            const double time = std::lerp(clip.start(), clip.end(), double(step) / times_per_clip);
            note(world_matrices(scene.nodes, sample_pose(scene.nodes, clip, time)));
        }
    }
}

struct Sight {
    double farthest = 0;
    double shift = INFINITY, turn = INFINITY;  // the most that goes unseen
};

Sight sight_of(const Scene& posed, const Box& bounds, const View& view, const std::vector<Vec3>& path,
               bool to_the_pixel) {
    Sight sight{usual_farthest * view.near};
    if (!bounds.empty()) {
        sight.farthest = 0;
        for (const Vec3& place : path)
            sight.farthest = std::max(sight.farthest, glm::length(glm::max(bounds.high - place, place - bounds.low)));
    }
    if (!to_the_pixel) return sight;
    const double unseen = view.field * unseen_share_of_picture;
    if (view.orthographic) return {sight.farthest, unseen, unseen / std::max(sight.farthest, view.field)};
    const double nearest =
        std::max(view.near, bounds.empty() ? usual_nearest * view.near : nearest_approach(posed, path));
    return {sight.farthest, nearest > 0 ? unseen * nearest : INFINITY, unseen};
}

}  // namespace

void steady_cameras(const Scene& scene, bool to_the_pixel, ClipLimits& limits) {
    std::map<int, std::vector<Vec3>> paths;
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        if (view_of(scene.nodes[node])) paths[int(node)] = {};
    }
    if (paths.empty()) return;
    follow_paths(scene, paths);
    const Scene posed = with_skins_posed({.nodes = scene.nodes, .meshes = scene.meshes, .skins = scene.skins});
    const Box bounds = geometry_bounds(posed);
    for (const auto& [node, path] : paths) {
        const Sight sight = sight_of(posed, bounds, *view_of(scene.nodes[node]), path, to_the_pixel);
        for (Probe& probe : limits.probes) {
            if (probe.node != node) continue;
            if (!probe.unscaled) {
                probe.limit = std::min(probe.limit, sight.shift);
                continue;
            }
            // Points on three axes bound a turn about any other to within the root of 3/2.
            constexpr double axis_slack = 1.225;
            const double shell = glm::length(probe.position);
            const double wanted = axis_slack * std::max(sight.farthest, probe.limit / sight.turn);
            probe.position *= std::max(shell, std::min(wanted, probe.limit / finest_turn)) / shell;
        }
    }
}

}  // namespace packer
