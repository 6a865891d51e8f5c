#include "lib/import/validate.h"

#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/base/text.h"
#include "lib/import/common/input_limits.h"
#include "lib/scene/cache_points.h"

namespace packer {
namespace {

// An object of the scene, for messages.
struct Subject {
    const char* kind;
    size_t index;
    const std::string& name;

    [[noreturn]] void fail(const std::string& cause) const {
        throw Error(kind + (" " + (name.empty() ? std::to_string(index) : in_quotes(name))) + ": " + cause);
    }

    void check(double value, const char* what) const {
        if (limits::magnitude.allows(std::abs(value))) return;
        fail(what + (std::isnan(value)   ? " is NaN, not a finite number"
                     : std::isinf(value) ? " is infinite, not a finite number"
                                         : ": " + limits::magnitude.cause()));
    }
    void check(const Vec4& vector, const char* what) const {
        for (int axis = 0; axis < 4; axis++) check(vector[axis], what);
    }
    void check(const Vec3& vector, const char* what) const { check(Vec4(vector, 0), what); }
    void check(const Mat4& matrix, const char* what) const {
        for (int column = 0; column < 4; column++) check(matrix[column], what);
    }
    template <class Value>
    void check(const std::vector<Value>& values, const char* what) const {
        for (const Value& value : values) check(value, what);
    }

    void check_rotation(const Vec4& quaternion) const {
        constexpr double shortest = 1e-12;
        check(quaternion, "a rotation");
        if (glm::length(quaternion) < shortest) fail("a rotation is all zeros");
    }
};

void enforce(const Limit& limit, double amount) {
    if (!limit.allows(amount)) throw Error(limit.cause());
}

const char* value_phrase(const Attribute& attribute) {
    constexpr const char* phrases[] = {"a position", "a normal", "a tangent",     "a UV",
                                       "a colour",   "a joint",  "a skin weight", "a custom value"};
    return attribute.target >= 0 ? "a morph offset" : phrases[size_t(attribute.semantic)];
}

struct MeshTotals {
    double vertices = 0, corners = 0;
    double joints = 0;  // the highest joint, plus one
};

void validate_links(const Primitive& primitive, const Subject& subject, MeshTotals& totals) {
    const Attribute* joints = primitive.find(Semantic::joints);
    if (!joints) return;
    for (const double joint : joints->values) {
        if (joint < 0 || joint != std::floor(joint) || !limits::nodes.allows(joint)) {
            subject.fail("a joint index is out of range");
        }
        totals.joints = std::max(totals.joints, joint + 1);
    }
    for (const double weight : primitive.find(Semantic::weights)->values) {
        if (weight < 0) subject.fail("a skin weight is negative");
    }
}

MeshTotals validate_mesh(const Mesh& mesh, const Subject& subject) {
    MeshTotals totals;
    for (const MorphTarget& target : mesh.targets) subject.check(target.weight, "a morph weight");
    for (const Primitive& primitive : mesh.primitives) {
        subject.check(primitive.positions, "a position");
        for (const Attribute& attribute : primitive.attributes)
            subject.check(attribute.values, value_phrase(attribute));
        for (const uint32_t index : primitive.indices) {
            if (index < primitive.positions.size()) continue;
            subject.fail("vertex index " + std::to_string(index) + " is out of range: there are " +
                         std::to_string(primitive.positions.size()));
        }
        validate_links(primitive, subject, totals);
        totals.vertices += double(primitive.positions.size());
        totals.corners += double(primitive.indices.size());
    }
    return totals;
}

void validate_nodes(const Scene& scene, const std::vector<MeshTotals>& meshes) {
    enforce(limits::nodes, double(scene.nodes.size()));
    const std::vector<Mat4> world = world_matrices(scene.nodes);
    std::vector<int> depths;
    double instanced_corners = 0;
    for (const Node& node : scene.nodes) {
        const Subject subject{"node", depths.size(), node.name};
        depths.push_back(node.parent < 0 ? 1 : depths[node.parent] + 1);
        enforce(limits::depth, depths.back());
        const Quat& rotation = node.rest.rotation;
        subject.check(node.rest.translation, "its translation");
        subject.check(node.rest.scale, "its scale");
        subject.check_rotation({rotation.x, rotation.y, rotation.z, rotation.w});
        subject.check(world[subject.index], "its transform in world space");
        subject.check(node.weights, "a morph weight");
        if (node.mesh < 0) continue;
        instanced_corners += meshes[node.mesh].corners;
        if (node.skin >= 0 && meshes[node.mesh].joints > double(scene.skins[node.skin].joints.size())) {
            subject.fail("joint index " + std::to_string(size_t(meshes[node.mesh].joints) - 1) +
                         " is out of range: its skin has " + std::to_string(scene.skins[node.skin].joints.size()));
        }
    }
    enforce(limits::instanced_corners, instanced_corners);
}

bool has_only_switches(const Channel& channel) {
    return channel.interpolation == Interpolation::step && channel.width() == 1 &&
           std::ranges::all_of(channel.values, [](double state) { return state == 0 || state == 1; });
}

void validate_channel(const Channel& channel, const Subject& subject) {
    subject.check(channel.times, "a key's time");
    subject.check(channel.values, "a key's value");
    if (!std::ranges::is_sorted(channel.times)) subject.fail("the times of its keys go backwards");
    if (channel.property == Property::visibility && !has_only_switches(channel))
        subject.fail("its visibility is not made of steps between 0 and 1");
    if (channel.property != Property::rotation) return;
    for (size_t key = 0; key < channel.times.size(); key++) {
        const double* value = &channel.values[(key * channel.rows_per_key() + channel.rows_per_key() / 2) * 4];
        subject.check_rotation({value[0], value[1], value[2], value[3]});
    }
}

void validate_cache(const Channel& channel, const Scene& scene, const Subject& subject) {
    const int mesh = scene.nodes[channel.node].mesh;
    if (mesh < 0 || channel.interpolation == Interpolation::cubic ||
        channel.values.size() != 3 * cache_point_count(scene.meshes[mesh]) * channel.times.size()) {
        subject.fail("its geometry cache does not fit its mesh");
    }
}

void validate_material(const Material& material, const Subject& subject) {
    subject.check(material.base_color, "its colour");
    subject.check(material.emissive, "its emission");
    subject.check(Vec3(material.metallic, material.roughness, material.alpha_cutoff), "a factor");
    for (const Texture& texture : material.textures) subject.check(texture.strength, "a texture's strength");
}

}  // namespace

void validate(const Scene& scene) {
    std::vector<MeshTotals> meshes;
    MeshTotals all;
    for (const Mesh& mesh : scene.meshes) {
        meshes.push_back(validate_mesh(mesh, {"mesh", meshes.size(), mesh.name}));
        enforce(limits::vertices, all.vertices += meshes.back().vertices);
        enforce(limits::corners, all.corners += meshes.back().corners);
    }
    validate_nodes(scene, meshes);
    for (size_t index = 0; index < scene.skins.size(); index++) {
        const Skin& skin = scene.skins[index];
        Subject{"skin", index, skin.name}.check(skin.inverse_binds, "an inverse bind matrix");
    }
    for (size_t index = 0; index < scene.materials.size(); index++) {
        validate_material(scene.materials[index], {"material", index, scene.materials[index].name});
    }
    double keys = 0;
    for (size_t index = 0; index < scene.clips.size(); index++) {
        for (const Channel& channel : scene.clips[index].channels) {
            const Subject subject{"clip", index, scene.clips[index].name};
            validate_channel(channel, subject);
            if (channel.property == Property::vertices) validate_cache(channel, scene, subject);
            enforce(limits::keys, keys += double(channel.times.size()));
        }
    }
}

}  // namespace packer
