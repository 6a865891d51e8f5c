#include "lib/anim/camera_limits.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "lib/measure/mesh_error.h"
#include "lib/scene/bounds.h"
#include "lib/scene/gltf_properties.h"
#include "lib/scene/posing.h"
#include "lib/scene/sampling.h"
#include "lib/scene/world_space.h"

namespace packer {
namespace {

constexpr double unseen_share_of_picture = 1.0 / 4096;
constexpr double finest_turn = 0x1p-20;  // radians; quaternions of floats hold little more

// What a camera looks at is in another file if this one has no geometry. It is taken to be this many near planes away.
constexpr double usual_nearest = 10, usual_farthest = 100;

// What the nodes do at rest, and at some times of each clip.
struct Travels {
    std::map<int, std::vector<Vec3>> of_cameras;
    Box geometry;  // around wherever it gets
};

void follow_clips(const Scene& scene, Travels& travels) {
    constexpr int times_per_clip = 64;
    const std::vector<Instance> instances = instances_of(scene);
    std::vector<Box> boxes;
    for (const Mesh& mesh : scene.meshes) boxes.push_back(mesh_bounds(mesh));
    const auto add_box = [&](const Box& box, const Mat4& matrix) {
        for (int corner = 0; corner < 8; corner++)
            travels.geometry.add(
                transform_point(matrix, glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4))));
    };
    const auto note = [&](const std::vector<Mat4>& world) {
        for (auto& [node, path] : travels.of_cameras) path.emplace_back(world[node][3]);
        for (const Instance& instance : instances) {
            if (boxes[instance.mesh].empty()) continue;
            const Stance stance = stance_of(scene, instance, world);
            add_box(boxes[instance.mesh], stance.joints.empty() ? stance.world : stance.joints.front());
        }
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

// Returns the probes that it adds: the shell needs both ends of each axis, as a shift and a turn may cancel at one.
std::vector<Probe> widen_shell(int camera, const Sight& sight, std::vector<Probe>& probes) {
    std::vector<Probe> opposites;
    for (Probe& probe : probes) {
        if (probe.node != camera) continue;
        if (!probe.unscaled) {
            probe.limit = std::min(probe.limit, sight.shift);
            continue;
        }
        // The six points span an octahedron, which holds a ball of their distance over the root of 3.
        const double shell = glm::length(probe.position);
        const double wanted = std::numbers::sqrt3 * std::max(sight.farthest, probe.limit / sight.turn);
        probe.position *= std::max(shell, std::min(wanted, probe.limit / finest_turn)) / shell;
        opposites.push_back({camera, -probe.position, probe.limit, true});
    }
    return opposites;
}

}  // namespace

void steady_cameras(const Scene& scene, bool to_the_pixel, ClipLimits& limits) {
    Travels travels;
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        if (view_of(scene.nodes[node])) travels.of_cameras[int(node)] = {};
    }
    if (travels.of_cameras.empty()) return;
    follow_clips(scene, travels);
    const Scene posed = with_skins_posed({.nodes = scene.nodes, .meshes = scene.meshes, .skins = scene.skins});
    for (const auto& [node, path] : travels.of_cameras) {
        const Sight sight = sight_of(posed, travels.geometry, *view_of(scene.nodes[node]), path, to_the_pixel);
        std::ranges::copy(widen_shell(node, sight, limits.probes), std::back_inserter(limits.probes));
    }
    std::ranges::stable_sort(limits.probes, {}, &Probe::node);
}

}  // namespace packer
