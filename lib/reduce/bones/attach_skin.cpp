#include "lib/reduce/bones/attach_skin.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "lib/scene/vectors.h"

namespace packer::bones {
namespace {

void add_channels(const CacheGroup& group, const Skinning& skinning, std::span<const Bone> bones, const Bone& bone,
                  int node, Scene& scene) {
    const Track& track = skinning.tracks[bone.joint];
    size_t frame = 1;
    for (const Take& take : group.takes) {
        Channel translation{node, Property::translation, take.interpolation, take.times};
        Channel rotation{node, Property::rotation, take.interpolation, take.times};
        Channel scale{node, Property::scale, take.interpolation, take.times};
        Quat turn = scene.nodes[node].rest.rotation;
        for (size_t key = 0; key < take.times.size(); key++) {
            scale.values.insert(scale.values.end(), 3, scale_of(track[frame]));
            const Transform local = local_transform(skinning, bones, bone, frame++);
            const Vec3& shift = local.translation;
            turn = glm::dot(turn, local.rotation) < 0 ? -local.rotation : local.rotation;
            translation.values.insert(translation.values.end(), {shift.x, shift.y, shift.z});
            rotation.values.insert(rotation.values.end(), {turn.x, turn.y, turn.z, turn.w});
        }
        scene.clips[take.clip].channels.push_back(std::move(translation));
        scene.clips[take.clip].channels.push_back(std::move(rotation));
        if (has_scale(track)) scene.clips[take.clip].channels.push_back(std::move(scale));
    }
}

Skin add_joints(const CacheGroup& group, const Skinning& skinning, std::span<const Bone> bones, Scene& scene) {
    std::set<std::string> names;
    for (const Node& node : scene.nodes) names.insert(node.name);
    size_t number = 0;
    Skin skin;
    for (const Bone& bone : bones) {
        std::string name;
        do name = fmt::format("joint{}", number++);
        while (names.contains(name));
        const int parent = bone.parent < 0 ? group.nodes.front() : skin.joints[bone.parent];
        skin.joints.push_back(int(scene.nodes.size()));
        skin.inverse_binds.push_back(to_matrix({.translation = -bone.pivot}));
        scene.nodes.push_back({name, parent, local_transform(skinning, bones, bone, 0)});
        add_channels(group, skinning, bones, bone, skin.joints.back(), scene);
    }
    return skin;
}

// Takes a vertex's directions and morph offsets to the bind pose. `blend` is what takes them back.
void unpose_attributes(Primitive& primitive, size_t vertex, const Mat3& blend) {
    constexpr double flat = 1e-9;
    if (blend == Mat3(1) || std::abs(glm::determinant(blend)) < flat) return;
    const Mat3 for_tangents = glm::inverse(blend), for_normals = glm::transpose(blend);
    for (Attribute& attribute : primitive.attributes) {
        if (attribute.semantic > Semantic::tangent) continue;
        const Vec3 posed = vec3_at(attribute, vertex);
        Vec3 bound = (attribute.semantic == Semantic::normal ? for_normals : for_tangents) * posed;
        if (attribute.semantic != Semantic::position) bound = unit_or_zero(bound) * glm::length(posed);
        for (int axis = 0; axis < 3; axis++) attribute.values[vertex * attribute.width + axis] = bound[axis];
    }
}

// `places` has each joint's place in the skin.
void bind_primitive(const Skinning& skinning, std::span<const uint32_t> places, std::span<const uint32_t> points,
                    Primitive& primitive) {
    std::erase_if(primitive.attributes, [](const Attribute& attribute) {
        return attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights;
    });
    uint32_t width = 1;
    for (const uint32_t point : points) width = std::max(width, uint32_t(skinning.bindings[point].count));
    Attribute joints{.semantic = Semantic::joints, .width = width, .integer = true};
    Attribute weights{.semantic = Semantic::weights, .width = width};
    for (size_t vertex = 0; vertex < points.size(); vertex++) {
        const Binding& binding = skinning.bindings[points[vertex]];
        primitive.positions[vertex] = binding.position;
        unpose_attributes(primitive, vertex, Mat3(blend_at(skinning.tracks, binding, 0)));
        for (size_t link = 0; link < width; link++) {
            joints.values.push_back(link < binding.count ? places[binding.slots[link].joint] : 0);
            weights.values.push_back(link < binding.count ? binding.slots[link].weight : 0);
        }
    }
    primitive.attributes.push_back(std::move(joints));
    primitive.attributes.push_back(std::move(weights));
}

}  // namespace

void attach_skin(const CacheGroup& group, const Skinning& skinning, std::span<const Bone> bones, Scene& scene) {
    scene.skins.push_back(add_joints(group, skinning, bones, scene));
    std::vector<uint32_t> places(bones.size());
    for (uint32_t index = 0; index < bones.size(); index++) places[bones[index].joint] = index;

    const uint32_t* points = group.points.data();
    for (const int index : group.nodes) {
        Node& node = scene.nodes[index];
        node.skin = int(scene.skins.size() - 1);
        for (Primitive& primitive : scene.meshes[node.mesh].primitives) {
            bind_primitive(skinning, places, {points, primitive.positions.size()}, primitive);
            points += primitive.positions.size();
        }
    }
}

}  // namespace packer::bones
