// From the runtime's structs back to the offline model.
#include <glm/gtc/type_ptr.hpp>

#include "lib/base/text.h"
#include "lib/decode/loaded_file.h"
#include "lib/decode/unpack_clip.h"
#include "lib/scene/file_properties.h"

namespace packer {
namespace {

template <class T>
std::vector<double> as_doubles(const void* values, size_t count) {
    return {static_cast<const T*>(values), static_cast<const T*>(values) + count};
}

Attribute unpack_attribute(const pk_attribute& stored, size_t vertex_count) {
    const size_t count = vertex_count * stored.width;
    return {.semantic = Semantic(stored.semantic),
            .width = stored.width,
            .values = stored.type == PK_FLOAT   ? as_doubles<float>(stored.values, count)
                      : stored.type == PK_INT32 ? as_doubles<int32_t>(stored.values, count)
                                                : as_doubles<uint32_t>(stored.values, count),
            .set = stored.set,
            .target = stored.target,
            .name = stored.name ? stored.name : "",
            .integer = stored.type != PK_FLOAT};
}

Primitive unpack_primitive(const pk_primitive& stored, const Vec3& origin) {
    Primitive primitive{.material = stored.material, .group = stored.group, .extras = stored.extras};
    const float* positions = static_cast<const float*>(stored.attributes[0].values);
    primitive.positions.reserve(stored.vertex_count);
    for (size_t vertex = 0; vertex < stored.vertex_count; vertex++) {
        primitive.positions.push_back(origin + Vec3(glm::make_vec3(positions + 3 * vertex)));
    }
    for (uint32_t i = 1; i < stored.attribute_count; i++)
        primitive.attributes.push_back(unpack_attribute(stored.attributes[i], stored.vertex_count));
    primitive.indices.assign(stored.indices, stored.indices + stored.index_count);
    if (stored.face_size) {
        primitive.face_sizes.assign(stored.face_count, stored.face_size);
    } else {
        primitive.face_sizes.assign(stored.face_sizes, stored.face_sizes + stored.face_count);
    }
    return primitive;
}

Node unpack_node(const pk_node& stored, const std::vector<int>& mesh_of_item) {
    const float* q = stored.rest.rotation;
    Node node{.name = stored.name,
              .parent = stored.parent,
              .skin = stored.skin,
              .visible = !stored.hidden,
              .extras = stored.extras,
              .gltf = stored.gltf};
    node.rest = {Vec3(glm::make_vec3(stored.rest.translation)) + Vec3(glm::make_vec3(stored.fine_translation)),
                 Quat(q[3], q[0], q[1], q[2]), glm::make_vec3(stored.rest.scale)};
    if (stored.matrix) node.matrix = Mat4(glm::make_mat4(stored.matrix));
    if (stored.item >= 0) node.mesh = mesh_of_item[stored.item];
    if (stored.weights) {
        for (uint32_t i = 0; i < stored.weight_count; i++) node.weights.push_back(as_typed(stored.weights[i]));
    }
    return node;
}

Skin unpack_skin(const pk_skin& stored) {
    Skin skin{.name = stored.name,
              .joints = {stored.joints, stored.joints + stored.joint_count},
              .skeleton = stored.skeleton,
              .extras = stored.extras};
    for (size_t i = 0; i < stored.joint_count; i++)
        skin.inverse_binds.emplace_back(glm::make_mat4(stored.inverse_binds + 16 * i));
    return skin;
}

Material unpack_material(const pk_material& stored) {
    Material material{.name = stored.name,
                      .metallic = as_typed(stored.metallic),
                      .roughness = as_typed(stored.roughness),
                      .alpha_cutoff = as_typed(stored.alpha_cutoff),
                      .alpha_mode = AlphaMode(stored.alpha_mode),
                      .double_sided = stored.double_sided != 0,
                      .extras = stored.extras,
                      .gltf = stored.gltf};
    for (int i = 0; i < 4; i++) material.base_color[i] = as_typed(stored.base_color[i]);
    for (int i = 0; i < 3; i++) material.emissive[i] = as_typed(stored.emissive[i]);
    for (const pk_texture& texture : std::span(stored.textures, stored.texture_count)) {
        material.textures.push_back({Slot(texture.slot), texture.image, texture.uv_set, texture.wrap_s, texture.wrap_t,
                                     texture.mag_filter, texture.min_filter, as_typed(texture.strength), texture.gltf});
    }
    return material;
}

}  // namespace

Mesh unpack_mesh(const pk_item& item) {
    Mesh mesh{.name = item.name, .extras = item.extras};
    for (const pk_morph_target& target : std::span(item.targets, item.target_count))
        mesh.targets.push_back({target.name, as_typed(target.weight)});
    for (const pk_primitive& primitive : std::span(item.mesh->primitives, item.mesh->primitive_count)) {
        mesh.primitives.push_back(unpack_primitive(primitive, glm::make_vec3(item.mesh->origin)));
    }
    return mesh;
}

Image unpack_image(const LoadedFile& file, uint32_t index) {
    const pk_image& stored = file.scene().images[index];
    const pk_image_info info = pk_describe_image(&file.file(), &file.scene(), index);
    return {stored.name,
            {stored.data, stored.data + stored.size},
            stored.uri,
            stored.item,
            stored.size == 0 && info.format != PK_NO_FILE,
            {int(info.width), int(info.height), as_typed(info.error), as_typed(info.used_share)}};
}

std::vector<SceneInput> unpack_inputs(const pk_scene& scene) {
    std::vector<SceneInput> inputs;
    for (const pk_input& input : std::span(pk_inputs(&scene), scene.input_count))
        inputs.push_back({input.name, {input.items, input.items + input.item_count}});
    return inputs;
}

Scene unpack(const LoadedFile& file) {
    const pk_scene& stored = file.scene();
    Scene scene{.name = stored.name, .extras = stored.extras, .gltf = stored.gltf};
    std::vector<int> mesh_of_item;
    for (const pk_item& item : std::span(stored.items, stored.item_count)) {
        mesh_of_item.push_back(item.mesh ? int(scene.meshes.size()) : -1);
        if (item.mesh) scene.meshes.push_back(unpack_mesh(item));
        if (item.clip) scene.clips.push_back(unpack_clip(stored, item));
    }
    for (uint32_t item = 0; item < stored.item_count; item++) {
        const pk_level level = pk_coarser_level(&file.file(), &stored, item);
        if (level.item >= 0) scene.meshes[mesh_of_item[level.item]].level = {mesh_of_item[item], as_typed(level.error)};
    }
    for (const pk_node& node : std::span(stored.nodes, stored.node_count))
        scene.nodes.push_back(unpack_node(node, mesh_of_item));
    for (const pk_skin& skin : std::span(stored.skins, stored.skin_count)) scene.skins.push_back(unpack_skin(skin));
    for (const pk_material& material : std::span(stored.materials, stored.material_count))
        scene.materials.push_back(unpack_material(material));
    for (uint32_t image = 0; image < stored.image_count; image++) scene.images.push_back(unpack_image(file, image));
    scene.inputs = unpack_inputs(stored);
    split_properties(scene, mesh_of_item);
    return scene;
}

}  // namespace packer
