#include "lib/anim/shell_limits.h"

#include <algorithm>

#include "lib/anim/camera_limits.h"
#include "lib/base/error.h"
#include "lib/base/glob.h"
#include "lib/scene/bounds.h"

namespace packer {
namespace {

// Extends each joint's reach to the vertices of a primitive that are skinned to it.
void extend_reaches(const Primitive& primitive, const Skin& skin, const std::vector<Mat4>& world,
                    std::vector<double>& reaches) {
    const Attribute *joints = primitive.find(Semantic::joints), *weights = primitive.find(Semantic::weights);
    if (!joints || !weights) return;
    for (size_t link = 0; link < joints->values.size(); link++) {
        const size_t joint = size_t(joints->values[link]);
        if (weights->values[link] <= 0 || joint >= skin.joints.size()) continue;
        const int node = skin.joints[joint];
        const Vec3 local = transform_point(skin.inverse_binds[joint], primitive.positions[link / joints->width]);
        reaches[node] = std::max(reaches[node], glm::length(Mat3(world[node]) * local));
    }
}

// For each node, how far from it the vertices skinned to it lie at rest, or 0.
std::vector<double> skinned_reaches(const Scene& scene) {
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    std::vector<double> reaches(scene.nodes.size());
    for (const Node& node : scene.nodes) {
        if (node.mesh < 0 || node.skin < 0) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives) {
            extend_reaches(primitive, scene.skins[node.skin], world, reaches);
        }
    }
    return reaches;
}

}  // namespace

double clip_scene_size(const Scene& scene) {
    if (const double size = longest_side(scene); size > 0) return size;
    Box travel;
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            if (channel.property != Property::translation) continue;
            for (size_t i = 0; i < channel.values.size(); i += 3) {
                travel.add({channel.values[i], channel.values[i + 1], channel.values[i + 2]});
            }
        }
    }
    return travel.longest_side() > 0 ? travel.longest_side() : 1;
}

ClipLimits shell_limits(const Scene& scene, const AnimOptions& options) {
    constexpr double default_shell_share = 0.02;
    const double size = clip_scene_size(scene);
    std::vector<double> errors(scene.nodes.size(), options.error_or_default().resolve(size, scene.unit));
    for (const NamedLength& joint : options.joints) {
        bool matched = false;
        for (size_t node = 0; node < scene.nodes.size(); node++) {
            if (!matches_glob(joint.glob, scene.nodes[node].name)) continue;
            errors[node] = joint.length.resolve(size, scene.unit);
            matched = true;
        }
        if (!matched) throw Error("--joint " + joint.glob + " matches no node");
    }

    const std::vector<double> reaches = skinned_reaches(scene);
    ClipLimits limits;
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        const double usual_shell = reaches[node] > 0 ? reaches[node] : default_shell_share * size;
        const double shell = options.shell ? options.shell->resolve(size, scene.unit) : usual_shell;
        limits.probes.push_back({int(node), Vec3(0), errors[node]});
        for (int axis = 0; axis < 3; axis++)
            limits.probes.push_back({int(node), Mat3(shell)[axis], errors[node], true});
        limits.weight_errors.emplace_back(weight_count(scene, scene.nodes[node]), options.weight_error);
    }
    if (!options.shell) steady_cameras(scene, !options.names_error(), limits);
    return limits;
}

}  // namespace packer
