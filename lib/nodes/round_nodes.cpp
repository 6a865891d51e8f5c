// A point's error is at most the sum, over the nodes above it, of each node's own: its translation's error, and its
// rotation's and scale's times the farthest that it reaches. That holds in any pose, so it holds under clips too.
#include "lib/nodes/round_nodes.h"

#include <algorithm>
#include <map>

#include "lib/nodes/dyadic.h"
#include "lib/nodes/round_binds.h"
#include "lib/scene/gltf_properties.h"

namespace packer {
namespace {

enum Part { translation_part, rotation_part, scale_part, part_count };
using PerPart = std::array<double, part_count>;

// How far a node's errors carry.
struct Leverage {
    double stretch = 0;        // the most that the node's own scale lengthens anything
    double offset = 0;         // the farthest that it gets from its parent, in the parent's space
    double outer_stretch = 1;  // of all the nodes above it
    double reach = 0;          // the farthest point that it carries, in world space
    bool carries_geometry = false;
    bool carries_camera = false;
};

void add_motion(const Scene& scene, std::vector<Leverage>& leverages) {
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            Leverage& leverage = leverages[channel.node];
            if (channel.width() != 3) continue;
            const size_t rows = channel.rows_per_key();
            for (size_t key = 0; key < channel.times.size(); key++) {
                const double* row = &channel.values[3 * (key * rows + rows / 2)];
                const Vec3 value(row[0], row[1], row[2]);
                if (channel.property == Property::scale)
                    leverage.stretch = std::max(leverage.stretch, largest_component(value));
                if (channel.property == Property::translation)
                    leverage.offset = std::max(leverage.offset, glm::length(value));
            }
        }
    }
}

double mesh_radius(const Mesh& mesh) {
    double radius = 0;
    for (const Primitive& primitive : mesh.primitives) {
        for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
            radius = std::max(radius, glm::length(primitive.positions[vertex]) + morph_reach(primitive, vertex));
        }
    }
    return radius;
}

// The farthest vertex that each node carries itself, in its own space; negative if it has none.
std::vector<double> geometry_radii(const Scene& scene) {
    std::vector<double> radii(scene.nodes.size(), -1), of_mesh;
    for (const Mesh& mesh : scene.meshes) of_mesh.push_back(mesh_radius(mesh));
    for (size_t index = 0; index < scene.nodes.size(); index++) {
        const Node& node = scene.nodes[index];
        if (node.mesh >= 0 && node.skin < 0 && size_t(node.mesh) < of_mesh.size()) radii[index] = of_mesh[node.mesh];
    }
    const std::vector<std::vector<Box>> boxes = skinned_boxes(scene);
    for (size_t index = 0; index < scene.skins.size(); index++) {
        const Skin& skin = scene.skins[index];
        for (size_t i = 0; i < skin.joints.size(); i++) {
            if (boxes[index][i].empty()) continue;
            radii[skin.joints[i]] =
                std::max(radii[skin.joints[i]], farthest_image(skin.inverse_binds[i], boxes[index][i]));
        }
    }
    return radii;
}

std::vector<Leverage> find_leverages(const Scene& scene, double shell) {
    std::vector<Leverage> leverages;
    for (const Node& node : scene.nodes) {
        leverages.push_back({largest_stretch(Mat3(node.local_matrix())), glm::length(Vec3(node.local_matrix()[3]))});
    }
    add_motion(scene, leverages);
    for (size_t index = 0; index < scene.nodes.size(); index++) {
        if (leverages[index].stretch == 0) leverages[index].stretch = 1;  // hidden at rest, but a game may show it
        const int parent = scene.nodes[index].parent;
        if (parent >= 0) leverages[index].outer_stretch = leverages[parent].outer_stretch * leverages[parent].stretch;
    }
    const std::vector<double> radii = geometry_radii(scene);
    for (size_t index = scene.nodes.size(); index-- > 0;) {
        Leverage& own = leverages[index];
        own.reach = std::max({own.reach, shell, radii[index] * own.stretch * own.outer_stretch});
        own.carries_geometry |= radii[index] >= 0 || !scene.nodes[index].gltf.empty();
        own.carries_camera |= !scene.clips.empty() && view_of(scene.nodes[index]);
        if (scene.nodes[index].parent < 0) continue;
        Leverage& parent = leverages[scene.nodes[index].parent];
        parent.reach = std::max(parent.reach, own.reach + own.offset * own.outer_stretch);
        parent.carries_geometry |= own.carries_geometry;
        parent.carries_camera |= own.carries_camera;
    }
    return leverages;
}

// Each part's error as a length in the parent's space, an angle, and a share of the scale.
PerPart errors_between(const Transform& source, const Transform& rounded) {
    const Quat turn = glm::conjugate(glm::normalize(source.rotation)) * rounded.rotation;
    double scale_error = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (source.scale[axis] != 0)
            scale_error = std::max(scale_error, std::abs(rounded.scale[axis] / source.scale[axis] - 1));
    }
    return {glm::distance(source.translation, rounded.translation), 2 * glm::length(Vec3(turn.x, turn.y, turn.z)),
            scale_error};
}

// Rotations are rounded as formats/codec/scene/reals.h stores them.
Transform round_transform(const Transform& source, const PerPart& limits) {
    constexpr int translation_bits = 2 * float_bits, ratio_bits = 22;
    int largest = 3;
    const Vec4 q(source.rotation.x, source.rotation.y, source.rotation.z, source.rotation.w);
    for (int i = 0; i < 3; i++) {
        if (std::abs(q[i]) > std::abs(q[largest])) largest = i;
    }
    const auto rotation_of = [&](const Vec3& ratios) {
        Vec4 result(1);
        for (int i = 0; i < 3; i++) result[(largest + 1 + i) & 3] = ratios[i];
        return glm::normalize(Quat(result.w, result.x, result.y, result.z));
    };
    const Vec3 ratios = Vec3(q[(largest + 1) & 3], q[(largest + 2) & 3], q[(largest + 3) & 3]) / q[largest];
    return {round_dyadic(source.translation, limits[translation_part], translation_bits),
            rotation_of(round_dyadic(ratios, limits[rotation_part], ratio_bits,
                                     [&](const Vec3& tried) {
                                         return errors_between(source, {.rotation = rotation_of(tried)})[rotation_part];
                                     })),
            round_dyadic(source.scale, limits[scale_part], float_bits,
                         [&](const Vec3& tried) { return errors_between(source, {.scale = tried})[scale_part]; })};
}

// How many parts that are not the identity lie on the longest chain through each node.
std::vector<int> chain_lengths(const std::vector<Node>& nodes) {
    std::vector<int> own, above(nodes.size()), below(nodes.size());
    for (size_t index = 0; index < nodes.size(); index++) {
        const PerPart sizes = errors_between(nodes[index].rest, {});
        own.push_back(int(std::ranges::count_if(sizes, [](double size) { return size > 0; })));
        above[index] = own[index] + (nodes[index].parent < 0 ? 0 : above[nodes[index].parent]);
    }
    for (size_t index = nodes.size(); index-- > 0;) {
        const int parent = nodes[index].parent;
        if (parent >= 0) below[parent] = std::max(below[parent], below[index] + own[index]);
        above[index] = std::max(1, above[index] + below[index]);
    }
    return above;
}

// Values that are equal but for their signs get equal limits. So meshes under equal transforms still meet exactly, and
// the two sides of a body stay twins.
void equalise_limits(const std::vector<Node>& nodes, std::vector<PerPart>& limits) {
    const auto key = [&](size_t index, int part) {
        const Transform& rest = nodes[index].rest;
        const Vec3 vectors[] = {rest.translation, {rest.rotation.x, rest.rotation.y, rest.rotation.z}, rest.scale};
        const Vec3 size = glm::abs(vectors[part]);
        return std::array{double(part), size.x, size.y, size.z};
    };
    std::map<std::array<double, 4>, double> least;
    for (const bool gathering : {true, false}) {
        for (size_t index = 0; index < nodes.size(); index++) {
            for (int part = 0; part < part_count; part++) {
                double& limit = least.try_emplace(key(index, part), limits[index][part]).first->second;
                (gathering ? limit : limits[index][part]) = std::min(limit, limits[index][part]);
            }
        }
    }
}

struct RoundedPose {
    std::vector<Transform> transforms;
    double worst_error = 0;
};

// Gives each part an even share of `allowance`.
RoundedPose round_pose(const std::vector<Node>& nodes, const std::vector<Leverage>& leverages, double allowance) {
    // In radians, whatever the reach: normals turn with their node, and a game may attach things to any node.
    constexpr double coarsest_under_geometry = 1.0 / 4096, coarsest = 1.0 / 128;
    const std::vector<int> chains = chain_lengths(nodes);
    std::vector<PerPart> limits;
    for (size_t index = 0; index < nodes.size(); index++) {
        const Leverage& leverage = leverages[index];
        const double share = leverage.carries_camera ? 0 : allowance / chains[index];
        const double cap = leverage.carries_geometry ? coarsest_under_geometry : coarsest;
        const double angle = share <= cap * leverage.reach && leverage.reach > 0 ? share / leverage.reach : cap;
        limits.push_back({share / leverage.outer_stretch, angle, angle});
    }
    equalise_limits(nodes, limits);

    RoundedPose pose;
    std::vector<double> sums;
    for (size_t index = 0; index < nodes.size(); index++) {
        const Node& node = nodes[index];
        pose.transforms.push_back(node.matrix ? Transform{} : round_transform(node.rest, limits[index]));
        const PerPart errors = node.matrix ? PerPart{} : errors_between(node.rest, pose.transforms.back());
        sums.push_back((node.parent < 0 ? 0 : sums[node.parent]) +
                       errors[translation_part] * leverages[index].outer_stretch +
                       (errors[rotation_part] + errors[scale_part]) * leverages[index].reach);
        pose.worst_error = std::max(pose.worst_error, sums.back());
    }
    return pose;
}

}  // namespace

void round_nodes(Scene& scene, double tolerance, double shell) {
    // Bind matrices that do not follow from the rest pose take the rest of the tolerance.
    const double pose_tolerance = scene.skins.empty() ? tolerance : tolerance * 0.75;
    const std::vector<Leverage> leverages = find_leverages(scene, shell);
    // Most parts land well inside their shares, so larger shares usually hold too.
    RoundedPose pose;
    for (const double boldness : {8.0, 5.0, 3.0, 2.0, 1.4, 1.0}) {
        pose = round_pose(scene.nodes, leverages, pose_tolerance * boldness);
        if (pose.worst_error <= pose_tolerance) break;
    }
    const std::vector<Mat4> source_world = world_matrices(scene.nodes);
    for (size_t index = 0; index < scene.nodes.size(); index++) {
        // A node with shear is placed by its matrix alone, but clips and bindings still read its transform.
        if (!scene.nodes[index].matrix) scene.nodes[index].rest = pose.transforms[index];
    }
    std::vector<double> stretches;
    stretches.reserve(leverages.size());
    for (const Leverage& leverage : leverages) stretches.push_back(leverage.stretch * leverage.outer_stretch);
    round_binds(scene, source_world, stretches, tolerance - pose_tolerance, tolerance);
}

}  // namespace packer
