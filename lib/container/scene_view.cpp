#include "lib/container/scene_view.h"

#include <algorithm>

#include "formats/codec/image_format.h"
#include "lib/scene/bind_shape.h"
#include "lib/scene/file_properties.h"

namespace packer {
namespace {

using pk::SceneStage;

template <class Vector>
void copy_as_floats(const Vector& source, float* values) {
    for (int i = 0; i < Vector::length(); i++) values[i] = float(source[i]);
}

void copy_as_floats(const Mat4& source, float* values) {
    for (int column = 0; column < 4; column++) copy_as_floats(source[column], values + 4 * column);
}

ItemProperties properties_of(const std::vector<Item>& items) {
    ItemProperties properties;
    for (const Item& item : items) {
        properties.variants.push_back(item.variants);
        properties.switch_visibility |= item.stages.has(pk::ClipStage::visibility);
    }
    return properties;
}

}  // namespace

SceneView::SceneView(const Scene& source, const std::vector<Item>& items, const pk::Stages& allowed)
    : properties_(joined_properties(source, properties_of(items))) {
    scene.name = name(source.name);
    scene.extras = json(source.extras);
    scene.gltf = json(properties_);
    view_all(items, scene.items, scene.item_count);
    if (allowed.has(SceneStage::inputs)) view_all(source.inputs, inputs_, scene.input_count);
    levels_.resize(items.size());
    for (size_t index = 0; index < items.size() && allowed.has(SceneStage::levels); index++) {
        if (items[index].level.finer < 0) continue;
        levels_[items[index].level.finer] = {int32_t(index), float(items[index].level.error)};
        stages.add(SceneStage::levels);
    }
    view_all(source.nodes, scene.nodes, scene.node_count);
    view_all(source.skins, scene.skins, scene.skin_count);
    view_all(source.images, scene.images, scene.image_count);
    view_all(source.materials, scene.materials, scene.material_count);

    const std::vector<Mat4> world = world_matrices(source.nodes);
    const std::vector<bool> invertible = invertible_nodes(source.nodes);
    for (const Skin& skin : source.skins) {
        pk::BindShape& shape = shapes.emplace_back();
        const std::optional<Mat4> matrix = find_bind_shape(skin, world, invertible);
        shape.derived = matrix && allowed.has(SceneStage::derived_binds);
        if (!shape.derived) continue;
        copy_as_floats(*matrix, shape.matrix);
        stages.add(SceneStage::derived_binds);
    }
}

const char* SceneView::name(const std::string& text) {
    if (!text.empty()) stages.add(SceneStage::names);
    return text.c_str();
}

const char* SceneView::json(const std::string& text) {
    if (!text.empty()) stages.add(SceneStage::extras);
    return text.c_str();
}

void SceneView::view(const Item& source, pk_item& item) {
    item.kind = source.kind;
    item.name = name(source.name);
    item.extras = json(source.extras);
    view_all(source.targets, item.targets, item.target_count);
}

void SceneView::view(const SceneInput& source, pk_input& input) {
    stages.add(SceneStage::inputs);
    input = {name(source.name), nullptr, uint32_t(source.items.size())};
    std::ranges::copy(source.items, make_array(input.item_count, input.items));
}

void SceneView::view(const MorphTarget& source, pk_morph_target& target) {
    stages.add(SceneStage::morphs);
    target = {name(source.name), float(source.weight)};
}

void SceneView::view(const Node& source, pk_node& node) {
    stages.add(SceneStage::nodes);
    node.name = name(source.name);
    node.extras = json(source.extras);
    node.gltf = json(source.gltf);
    node.parent = source.parent;
    node.item = source.mesh;
    node.skin = source.skin;
    node.hidden = !source.visible;
    if (node.hidden) stages.add(SceneStage::hidden_nodes);

    const Quat rotation = glm::normalize(source.rest.rotation);
    copy_as_floats(Vec4(rotation.x, rotation.y, rotation.z, rotation.w), node.rest.rotation);
    copy_as_floats(source.rest.scale, node.rest.scale);
    copy_as_floats(source.rest.translation, node.rest.translation);
    // The bitstream skips the signs of zeros, so whatever a reader gets as zero must be zero here.
    for (float& value : node.rest.rotation) value = std::abs(value) < 2 * pk::ratio_noise ? 0 : value;
    for (float* values : {node.rest.translation, node.rest.scale}) {
        const pk::Dyadic stored = pk::Dyadic::nearest(values, 0);
        for (int axis = 0; axis < 3; axis++) values[axis] = stored[axis];
    }
    for (int axis = 0; axis < 3; axis++) {
        node.fine_translation[axis] = float(source.rest.translation[axis] - node.rest.translation[axis]);
        if (node.fine_translation[axis] != 0) stages.add(SceneStage::far_nodes);
    }

    if (source.matrix) {
        stages.add(SceneStage::matrices);
        copy_as_floats(*source.matrix, make_array(16, node.matrix));
    }
    if (!source.weights.empty()) {
        stages.add(SceneStage::morphs);
        float* weights = make_array(node.weight_count = uint32_t(source.weights.size()), node.weights);
        for (const double weight : source.weights) *weights++ = float(weight);
    }
}

void SceneView::view(const Skin& source, pk_skin& skin) {
    stages.add(SceneStage::skins);
    skin.name = name(source.name);
    skin.extras = json(source.extras);
    skin.skeleton = source.skeleton;
    skin.joint_count = uint32_t(source.joints.size());
    uint32_t* joints = make_array(skin.joint_count, skin.joints);
    float* binds = make_array(16 * source.joints.size(), skin.inverse_binds);
    for (size_t i = 0; i < source.joints.size(); i++) {
        joints[i] = uint32_t(source.joints[i]);
        copy_as_floats(source.inverse_binds[i], binds + 16 * i);
    }
}

void SceneView::view(const Image& source, pk_image& image) {
    stages.add(SceneStage::images);
    image = {name(source.name), source.uri.c_str(), source.data.data(), uint32_t(source.stored_size()), source.item};
    const ImageFacts& facts = source.facts;
    const pk_image_format format = pk::image_format_of(source.data.data(), source.data.size());
    image_facts_.push_back(
        {format, uint32_t(facts.width), uint32_t(facts.height), float(facts.error), float(facts.used_share)});
    if (source.stored_apart || facts.width > 0) stages.add(SceneStage::image_facts);
    if (format == PK_TEXELS) stages.add(SceneStage::texels);
}

void SceneView::view(const Texture& source, pk_texture& texture) {
    texture = {json(source.gltf), pk_slot(source.slot), source.image,      source.uv_set,         source.wrap_s,
               source.wrap_t,     source.mag_filter,    source.min_filter, float(source.strength)};
}

void SceneView::view(const Material& source, pk_material& material) {
    stages.add(SceneStage::materials);
    material.name = name(source.name);
    material.extras = json(source.extras);
    material.gltf = json(source.gltf);
    view_all(source.textures, material.textures, material.texture_count);
    copy_as_floats(source.base_color, material.base_color);
    copy_as_floats(source.emissive, material.emissive);
    material.metallic = float(source.metallic);
    material.roughness = float(source.roughness);
    material.alpha_cutoff = float(source.alpha_cutoff);
    material.alpha_mode = pk_alpha_mode(source.alpha_mode);
    material.double_sided = source.double_sided;
}

}  // namespace packer
