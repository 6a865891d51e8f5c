// Nodes, and what refers to them: the scene, skins and animations.
#include <fmt/format.h>

#include "lib/export/gltf_document.h"

namespace packer {
namespace {

// glTF has no shear, but any matrix is one transform after a rotation: M = (M V) V', where V makes the columns of M V
// perpendicular.
std::pair<Transform, Transform> split_shear(const Mat4& matrix) {
    const Mat4 turn(singular_vectors(Mat3(matrix)).right);
    return {nearest_transform(matrix * turn), {.rotation = glm::quat_cast(glm::transpose(turn))}};
}

void set_transform(GltfJson& json, const Transform& transform) {
    const Quat rotation = glm::normalize(transform.rotation);
    const Vec4 xyzw = glm::clamp(Vec4(rotation.x, rotation.y, rotation.z, rotation.w), -1.0, 1.0);
    if (transform.translation != Vec3(0)) json["translation"] = json_array(transform.translation);
    if (xyzw != Vec4(0, 0, 0, 1)) json["rotation"] = json_array(xyzw);
    if (transform.scale != Vec3(1)) json["scale"] = json_array(transform.scale);
}

GltfJson gltf_node(GltfDocument& document, const Node& node) {
    GltfJson json = named_object(node.name, node.extras), carried = parse_stored_object(node.gltf);
    if (node.mesh >= 0) json["mesh"] = node.mesh;
    if (node.skin >= 0) json["skin"] = node.skin;
    if (!node.weights.empty()) json["weights"] = node.weights;
    if (carried["camera"].is_object()) json["camera"] = document.add("cameras", carried["camera"]);
    if (carried["extensions"].is_object()) json["extensions"] = carried["extensions"];
    if (!node.visible) json["extensions"]["KHR_node_visibility"] = {{"visible", false}};
    if (carried["light"].is_object()) {
        GltfJson& lights = document.json["extensions"]["KHR_lights_punctual"]["lights"];
        json["extensions"]["KHR_lights_punctual"] = {{"light", lights.size()}};
        lights.push_back(carried["light"]);
    }
    return json;
}

void add_gltf_hierarchy(GltfDocument& document, const Scene& scene) {
    GltfJson top = named_object(scene.name, scene.extras), carried = parse_stored_object(scene.gltf);
    if (carried["sceneExtensions"].is_object()) top["extensions"] = carried["sceneExtensions"];
    std::vector<GltfJson> nodes;
    for (const Node& node : scene.nodes) nodes.push_back(gltf_node(document, node));
    for (size_t index = 0; index < scene.nodes.size(); index++) {
        const Node& node = scene.nodes[index];
        size_t outermost = index;
        if (node.matrix) {
            const auto [outer, inner] = split_shear(*node.matrix);
            set_transform(nodes[index], inner);
            outermost = nodes.size();
            nodes.push_back({{"children", GltfJson::array({index})}});
            set_transform(nodes.back(), outer);
        } else {
            set_transform(nodes[index], node.rest);
        }
        (node.parent < 0 ? top["nodes"] : nodes[node.parent]["children"]).push_back(outermost);
    }
    document.json["scene"] = 0;
    document.add("scenes", std::move(top));
    if (!nodes.empty()) document.json["nodes"] = std::move(nodes);
}

bool is_above_all_joints(const Scene& scene, const Skin& skin) {
    return std::ranges::all_of(skin.joints, [&](int node) {
        while (node > skin.skeleton) node = scene.nodes[node].parent;
        return node == skin.skeleton;
    });
}

void add_gltf_skin(GltfDocument& document, const Scene& scene, const Skin& skin) {
    std::vector<double> binds;
    for (const Mat4& bind : skin.inverse_binds) {
        for (int column = 0; column < 4; column++) {
            binds.insert(binds.end(), {bind[column].x, bind[column].y, bind[column].z, column == 3 ? 1.0 : 0.0});
        }
    }
    GltfJson json = named_object(skin.name, skin.extras);
    json["joints"] = skin.joints;
    if (!binds.empty()) json["inverseBindMatrices"] = document.add_accessor(binds, {16});
    if (skin.skeleton >= 0 && is_above_all_joints(scene, skin)) json["skeleton"] = skin.skeleton;
    document.add("skins", std::move(json));
}

GltfJson channel_target(GltfDocument& document, const Channel& channel) {
    constexpr const char* paths[] = {"translation", "rotation", "scale", "weights"};
    if (channel.property != Property::visibility)
        return {{"node", channel.node}, {"path", paths[int(channel.property)]}};
    // A pointer must lead to something that is there.
    GltfJson& visibility = document.json["nodes"][channel.node]["extensions"]["KHR_node_visibility"];
    if (visibility.is_null()) visibility = {{"visible", true}};
    const std::string pointer = fmt::format("/nodes/{}/extensions/KHR_node_visibility/visible", channel.node);
    return {{"path", "pointer"}, {"extensions", {{"KHR_animation_pointer", {{"pointer", pointer}}}}}};
}

// With a target for each frame, weights grow with the square of the frames. Not all readers know sparse accessors, so
// only long clips get one.
bool is_worth_sparse(const std::vector<double>& weights) {
    constexpr size_t least_count = 256 * 256, zeros_per_other = 64;
    const size_t others = weights.size() - size_t(std::ranges::count(weights, 0));
    return weights.size() > least_count && others > 0 && others * zeros_per_other < weights.size();
}

size_t add_output(GltfDocument& document, const Channel& channel) {
    if (channel.property == Property::visibility)
        return document.add_accessor(channel.values, {1, GltfComponent::uint8});
    if (channel.property != Property::weights) return document.add_accessor(channel.values, {channel.width()});
    return is_worth_sparse(channel.values) ? document.add_sparse_accessor(channel.values)
                                           : document.add_accessor(channel.values, {});
}

void add_gltf_animation(GltfDocument& document, const Clip& clip) {
    constexpr const char* interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE"};
    std::map<std::vector<double>, size_t> inputs;
    GltfJson channels, samplers;
    for (const Channel& channel : clip.channels) {
        const auto [input, is_new] = inputs.try_emplace(channel.times);
        if (is_new) input->second = document.add_accessor(channel.times, {.bounded = true});
        channels.push_back({{"sampler", samplers.size()}, {"target", channel_target(document, channel)}});
        samplers.push_back({{"input", input->second},
                            {"output", add_output(document, channel)},
                            {"interpolation", interpolations[int(channel.interpolation)]}});
    }
    GltfJson json = named_object(clip.name, clip.extras);
    json["channels"] = std::move(channels);
    json["samplers"] = std::move(samplers);
    document.add("animations", std::move(json));
}

}  // namespace

void add_gltf_nodes(GltfDocument& document, const Scene& scene) {
    add_gltf_hierarchy(document, scene);
    for (const Skin& skin : scene.skins) add_gltf_skin(document, scene, skin);
    for (const Clip& clip : scene.clips) add_gltf_animation(document, clip);
}

}  // namespace packer
