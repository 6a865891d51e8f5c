// Seeded rigs and scenes: scaled, mirrored, far off, hidden by scale, and bound in other poses than they rest in.
#pragma once

#include <random>

#include "lib/scene/scene.h"

namespace packer {

class RandomAsset {
public:
    explicit RandomAsset(uint32_t seed) : random_(seed), size_(power_of_ten(-2, 2)) {
        const double armature_scale = one_in(2) ? power_of_ten(-2, 2) : 1;
        Transform root{vector() * size_ * (one_in(4) ? power_of_ten(1, 4) : 1), turn(), Vec3(armature_scale)};
        if (one_in(4)) root.scale.x *= -1;
        scene.nodes.push_back({.name = "root", .rest = root});
        local_size_ = size_ / armature_scale;
        const int joints = 1 + int(random_() % 5);
        for (int joint = 0; joint < joints; joint++) add_node(one_in(3) ? 0 : joint);
        if (!one_in(4)) add_skinned_mesh(joints);
        for (uint32_t props = random_() % 3 + scene.meshes.empty(); props > 0; props--) add_prop();
        for (uint32_t clips = random_() % 3; clips > 0; clips--) add_clip();
    }

    double between(double low, double high) { return std::lerp(low, high, random_() / 0x1p32); }
    double power_of_ten(double low, double high) { return std::pow(10, between(low, high)); }
    bool one_in(uint32_t count) { return random_() % count == 0; }

    Scene scene;

private:
    Vec3 vector() {
        Vec3 result;
        for (int axis = 0; axis < 3; axis++) result[axis] = between(-1, 1);
        return result;
    }
    Quat turn() { return one_in(4) ? Quat(0, 0, 1, 0) : Quat(3.0 * vector()); }
    Vec3 scale() {
        if (one_in(8)) return Vec3(one_in(2) ? 0 : 1e-4);
        if (one_in(6)) return {1, -1, 1};
        return one_in(3) ? 1.2 + vector() : Vec3(1);
    }

    void add_node(int parent) {
        const std::string name = "node " + std::to_string(scene.nodes.size());
        scene.nodes.push_back({.name = name, .parent = parent, .rest = {vector() * local_size_, turn(), scale()}});
    }

    // A strip of triangles, perhaps with morph targets that rest at some weight.
    Mesh& add_mesh(double size) {
        Mesh& mesh = scene.meshes.emplace_back(Mesh{"", {{}}});
        Primitive& strip = mesh.primitives[0];
        const uint32_t count = 3 + random_() % 14;
        for (uint32_t vertex = 0; vertex < count; vertex++) strip.positions.push_back(vector() * size);
        for (uint32_t first = 0; first + 2 < count; first++) {
            strip.indices.insert(strip.indices.end(), {first + first % 2, first + 1 - first % 2, first + 2});
            strip.face_sizes.push_back(3);
        }
        const int targets = one_in(3) ? 1 + int(random_() % 3) : 0;
        for (int target = 0; target < targets; target++) {
            mesh.targets.push_back({"", one_in(2) ? 0 : between(-1, 2)});
            Attribute& offsets =
                strip.attributes.emplace_back(Attribute{.semantic = Semantic::position, .width = 3, .target = target});
            while (offsets.values.size() < 3 * size_t(count)) offsets.values.push_back(between(-0.3, 0.3) * size);
        }
        return mesh;
    }

    void add_skinned_mesh(int joint_count) {
        const double bind_size = one_in(2) ? local_size_ : power_of_ten(-2, 4);
        Primitive& strip = add_mesh(bind_size).primitives[0];
        Attribute joints{Semantic::joints, 2}, weights{Semantic::weights, 2};
        for (size_t vertex = 0; vertex < strip.positions.size(); vertex++) {
            const uint32_t first = random_() % joint_count;
            const double share = joint_count == 1 || one_in(3) ? 1 : between(0, 1);
            joints.values.insert(joints.values.end(), {double(first), double((first + 1) % joint_count)});
            weights.values.insert(weights.values.end(), {share, 1 - share});
        }
        strip.attributes.insert(strip.attributes.end(), {joints, weights});

        const std::vector<Mat4> world = world_matrices(scene.nodes);
        const Mat4 shape = world[0] * to_matrix({.scale = Vec3(local_size_ / bind_size)});
        const bool bound_at_rest = one_in(2);
        Skin& skin = scene.skins.emplace_back();
        for (int joint = 1; joint <= joint_count; joint++) {
            const bool can_invert = std::abs(glm::determinant(world[joint]) / glm::determinant(world[0])) > 1e-3;
            skin.joints.push_back(joint);
            skin.inverse_binds.push_back(bound_at_rest && can_invert ? glm::inverse(world[joint]) * shape
                                                                     : to_matrix({vector() * local_size_, turn(),
                                                                                  Vec3(local_size_ / bind_size)}));
        }
        scene.nodes.push_back({.name = "body", .mesh = 0, .skin = 0});
    }

    void add_prop() {
        const bool is_copy = !scene.meshes.empty() && scene.nodes.back().skin < 0 && one_in(3);
        if (!is_copy) add_mesh(local_size_ * power_of_ten(-2, 0));
        add_node(int(random_() % 2));
        scene.nodes.back().mesh = int(scene.meshes.size()) - 1;
    }

    void add_key(Channel& channel) {
        const Node& node = scene.nodes[channel.node];
        std::vector<double>& values = channel.values;
        if (channel.property == Property::weights) {
            for (size_t target = 0; target < weight_count(scene, node); target++) values.push_back(between(-0.5, 1.5));
        } else if (channel.property == Property::rotation) {
            const Quat key = turn();
            values.insert(values.end(), {key.x, key.y, key.z, key.w});
        } else {
            const Vec3 key = channel.property == Property::scale
                                 ? scale() * (channel.node ? Vec3(1) : node.rest.scale)
                                 : node.rest.translation + vector() * (channel.node ? local_size_ : size_);
            values.insert(values.end(), {key.x, key.y, key.z});
        }
    }

    void add_clip() {
        Clip& clip = scene.clips.emplace_back(Clip{"clip " + std::to_string(scene.clips.size())});
        const double start = one_in(5) ? 3600 : 0;
        for (int node = 0; node < int(scene.nodes.size()); node++) {
            for (const Property property :
                 {Property::rotation, Property::translation, Property::scale, Property::weights}) {
                const bool can_move = property == Property::weights ? weight_count(scene, scene.nodes[node]) > 0
                                                                    : scene.nodes[node].skin < 0;
                if (!can_move || (!clip.channels.empty() && !one_in(3))) continue;
                Channel channel{node, property, one_in(4) ? Interpolation::step : Interpolation::linear};
                const uint32_t keys = 2 + random_() % 4;
                for (uint32_t key = 0; key < keys; key++) channel.times.push_back(start + key / 16.0), add_key(channel);
                clip.channels.push_back(std::move(channel));
            }
        }
    }

    std::mt19937 random_;
    double size_, local_size_ = 1;  // in the world, and under the root
};

}  // namespace packer
