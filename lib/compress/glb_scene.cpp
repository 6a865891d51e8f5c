#include "lib/compress/glb_scene.h"

#include <glm/gtc/type_ptr.hpp>
#include <numeric>

namespace packer::compress {
namespace {

Vec3 vec3_in(const Json& object, const char* name, double otherwise) {
    const auto values = object.value(name, std::array{otherwise, otherwise, otherwise});
    return {values[0], values[1], values[2]};
}

Node node_of(const Json& json, int parent) {
    const auto turn = json.value("rotation", std::array{0.0, 0.0, 0.0, 1.0});
    Node node{.parent = parent,
              .rest = {vec3_in(json, "translation", 0), glm::normalize(Quat(turn[3], turn[0], turn[1], turn[2])),
                       vec3_in(json, "scale", 1)},
              .mesh = json.value("mesh", -1),
              .skin = json.value("skin", -1),
              .weights = json.value("weights", std::vector<double>())};
    if (json.contains("matrix")) node.matrix = glm::make_mat4(json["matrix"].get<std::array<double, 16>>().data());
    return node;
}

void read_hierarchy(const Json& json, GlbScene& result) {
    const Json& nodes = list_in(json, "nodes");
    result.places.assign(nodes.size(), -1);
    std::vector<bool> is_child(nodes.size());
    for (const Json& node : nodes) {
        for (const size_t child : list_in(node, "children")) is_child[child] = true;
    }
    std::vector<std::pair<size_t, int>> waiting;  // each with its parent's place
    for (size_t node = nodes.size(); node-- > 0;) {
        if (!is_child[node]) waiting.emplace_back(node, -1);
    }
    while (!waiting.empty()) {
        const auto [node, parent] = waiting.back();
        waiting.pop_back();
        result.places[node] = int(result.scene.nodes.size());
        result.scene.nodes.push_back(node_of(nodes[node], parent));
        const Json& children = list_in(nodes[node], "children");
        for (size_t i = children.size(); i-- > 0;) waiting.emplace_back(children[i], result.places[node]);
    }
}

// JOINTS_0, JOINTS_1 and so on, side by side.
Attribute joined_sets(const Glb& glb, const Json& attributes, Semantic semantic, const std::string& prefix) {
    std::vector<Rows> sets;
    while (attributes.contains(prefix + std::to_string(sets.size())))
        sets.push_back(glb.rows(attributes[prefix + std::to_string(sets.size())]));
    Attribute joined{semantic, uint32_t(4 * sets.size())};
    for (size_t vertex = 0; vertex < sets.front().count(); vertex++) {
        for (const Rows& set : sets)
            joined.values.insert(joined.values.end(), set.row(vertex).begin(), set.row(vertex).end());
    }
    return joined;
}

Primitive primitive_of(const Glb& glb, const Json& json) {
    const Json &attributes = json.at("attributes"), &targets = list_in(json, "targets");
    const Rows positions = glb.rows(attributes.at("POSITION"));
    Primitive primitive;
    for (size_t vertex = 0; vertex < positions.count(); vertex++)
        primitive.positions.push_back(glm::make_vec3(positions.row(vertex).data()));
    if (attributes.contains("JOINTS_0")) {
        primitive.attributes = {joined_sets(glb, attributes, Semantic::joints, "JOINTS_"),
                                joined_sets(glb, attributes, Semantic::weights, "WEIGHTS_")};
    }
    for (size_t target = 0; target < targets.size(); target++) {
        if (!targets[target].contains("POSITION")) continue;
        primitive.attributes.push_back(
            {Semantic::position, 3, glb.rows(targets[target]["POSITION"]).values, 0, int(target)});
    }
    if (json.contains("indices")) {
        const Rows indices = glb.rows(json["indices"]);
        primitive.indices.assign(indices.values.begin(), indices.values.end());
    } else {
        primitive.indices.resize(positions.count());
        std::iota(primitive.indices.begin(), primitive.indices.end(), 0);
    }
    const uint32_t face_size = std::min(json.value("mode", 4u) + 1, 3u);
    primitive.face_sizes.assign(primitive.indices.size() / face_size, face_size);
    return primitive;
}

Mesh mesh_of(const Glb& glb, const Json& json) {
    Mesh mesh;
    for (const Json& primitive : json.at("primitives")) mesh.primitives.push_back(primitive_of(glb, primitive));
    mesh.targets.resize(list_in(json["primitives"][0], "targets").size());
    for (size_t i = 0; i < list_in(json, "weights").size(); i++) mesh.targets.at(i).weight = json["weights"][i];
    return mesh;
}

Skin skin_of(const Glb& glb, const Json& json, const std::vector<int>& places) {
    Skin skin;
    for (const size_t joint : json.at("joints")) skin.joints.push_back(places[joint]);
    skin.inverse_binds.assign(skin.joints.size(), Mat4(1));
    if (!json.contains("inverseBindMatrices")) return skin;
    const Rows binds = glb.rows(json["inverseBindMatrices"]);
    for (size_t i = 0; i < skin.joints.size(); i++) skin.inverse_binds[i] = glm::make_mat4(binds.row(i).data());
    return skin;
}

Clip clip_of(const Glb& glb, const Json& json, const std::vector<int>& places) {
    Clip clip;
    for (const Json& channel : json.at("channels")) {
        const std::optional<Property> property = property_of(channel);
        if (!property) continue;
        const Json& sampler = json.at("samplers").at(channel.at("sampler").get<size_t>());
        const std::string mode = sampler.value("interpolation", "LINEAR");
        clip.channels.push_back({places[channel["target"].at("node").get<size_t>()], *property,
                                 mode == "STEP"     ? Interpolation::step
                                 : mode == "LINEAR" ? Interpolation::linear
                                                    : Interpolation::cubic,
                                 glb.rows(sampler.at("input")).values, glb.rows(sampler.at("output")).values});
    }
    return clip;
}

}  // namespace

std::optional<Property> property_of(const Json& channel) {
    const Json& path = channel.at("target").at("path");
    if (path == "translation") return Property::translation;
    if (path == "rotation") return Property::rotation;
    if (path == "scale") return Property::scale;
    if (path == "weights") return Property::weights;
    return std::nullopt;
}

GlbScene scene_of(const Glb& glb) {
    const Json& json = glb.json();
    GlbScene result;
    read_hierarchy(json, result);
    for (const Json& mesh : list_in(json, "meshes")) result.scene.meshes.push_back(mesh_of(glb, mesh));
    for (const Json& skin : list_in(json, "skins")) result.scene.skins.push_back(skin_of(glb, skin, result.places));
    for (const Json& clip : list_in(json, "animations"))
        result.scene.clips.push_back(clip_of(glb, clip, result.places));
    return result;
}

}  // namespace packer::compress
