#include "lib/nodes/round_binds.h"

#include <algorithm>

#include "lib/nodes/dyadic.h"
#include "lib/scene/bind_shape.h"
#include "lib/scene/bounds.h"
#include "lib/scene/posing.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// Moves no point of the box by more than `limit`.
Mat4 round_affine(Mat4 matrix, const Box& box, double limit) {
    const Vec3 extent = glm::max(glm::abs(box.low), glm::abs(box.high));
    const double radius = largest_component(extent);
    for (int column = 0; column < 4; column++) {
        const double lever = column < 3 ? std::max(radius, limit) : 1;
        matrix[column] = Vec4(round_dyadic(Vec3(matrix[column]), limit / 4 / lever, float_bits), column == 3);
    }
    return matrix;
}

// A joint that moves nothing is held to the precision of the rest of its skin.
void fill_empty_boxes(std::vector<Box>& boxes, double fallback_radius) {
    Box all;
    for (const Box& box : boxes) {
        if (box.empty()) continue;
        all.add(box.low);
        all.add(box.high);
    }
    if (all.empty()) all = {Vec3(-fallback_radius), Vec3(fallback_radius)};
    std::ranges::replace_if(boxes, &Box::empty, all);
}

}  // namespace

double morph_reach(const Primitive& primitive, size_t vertex) {
    double reach = 0;
    for (const Attribute& attribute : primitive.attributes) {
        if (attribute.semantic == Semantic::position) reach += glm::length(vec3_at(attribute, vertex));
    }
    return reach;
}

void add_skinned_vertices(const Primitive& primitive, std::vector<Box>& boxes) {
    for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++) {
        const Vec3 reach(morph_reach(primitive, vertex));
        for_each_link(primitive, vertex, [&](uint32_t joint, double /*weight*/) {
            if (joint >= boxes.size()) return;
            boxes[joint].add(primitive.positions[vertex] - reach);
            boxes[joint].add(primitive.positions[vertex] + reach);
        });
    }
}

std::vector<std::vector<Box>> skinned_boxes(const Scene& scene) {
    std::vector<std::vector<Box>> boxes;
    for (const Skin& skin : scene.skins) boxes.emplace_back(skin.joints.size());
    for (const Node& node : scene.nodes) {
        if (node.skin < 0 || node.mesh < 0 || size_t(node.mesh) >= scene.meshes.size()) continue;
        for (const Primitive& primitive : scene.meshes[node.mesh].primitives)
            add_skinned_vertices(primitive, boxes[node.skin]);
    }
    return boxes;
}

double farthest_image(const Mat4& matrix, const Box& box) {
    double farthest = 0;
    for (int corner = 0; corner < 8; corner++) {
        const Vec3 point = glm::mix(box.low, box.high, glm::bvec3(corner & 1, corner & 2, corner & 4));
        farthest = std::max(farthest, glm::length(transform_point(matrix, point)));
    }
    return farthest;
}

void round_binds(Scene& scene, const std::vector<Mat4>& source_world, const std::vector<double>& stretches,
                 double tolerance, double derived_tolerance) {
    if (scene.skins.empty()) return;
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    const std::vector<bool> invertible = invertible_nodes(scene.nodes);
    std::vector<std::vector<Box>> all_boxes = skinned_boxes(scene);
    const Box stored = unskinned_bounds(scene);
    const double scene_size = stored.empty() ? longest_side(scene) : stored.longest_side();
    for (size_t index = 0; index < scene.skins.size(); index++) {
        Skin& skin = scene.skins[index];
        std::vector<Box>& boxes = all_boxes[index];
        fill_empty_boxes(boxes, scene_size);
        const Mat4 shape =
            round_affine(source_world[skin.joints.at(0)] * skin.inverse_binds[0], boxes[0], tolerance / 2);

        std::vector<Mat4> derived;
        for (size_t i = 0; i < skin.joints.size(); i++) {
            const int joint = skin.joints[i];
            if (!invertible[joint]) break;
            const Mat4 bind = glm::inverse(world[joint]) * shape;
            const double in_motion = farthest_image(bind - skin.inverse_binds[i], boxes[i]) * stretches[joint];
            const double at_rest = farthest_image(shape - source_world[joint] * skin.inverse_binds[i], boxes[i]);
            if (in_motion <= derived_tolerance && at_rest <= derived_tolerance) derived.push_back(bind);
        }
        for (size_t i = 0; i < skin.joints.size(); i++) {
            Mat4& bind = skin.inverse_binds[i];
            bind = derived.size() == skin.joints.size()
                       ? derived[i]
                       : round_affine(bind, boxes[i], tolerance / stretches[skin.joints[i]]);
        }
    }
}

}  // namespace packer
