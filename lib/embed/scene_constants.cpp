// Each function gives the members of its struct in the order of their declarations.
#include "lib/embed/scene_constants.h"

#include <fmt/format.h>

#include "formats/runtime/loaded_clip.h"
#include "lib/decode/stage_list.h"

namespace packer {
namespace {

// An array of what `describe` makes of each element.
template <class T, class Describe>
Constant array_of(ConstantPool& pool, std::string_view type, std::string_view stem, const T* elements, size_t count,
                  Describe describe) {
    std::vector<Constant> described;
    for (const T& element : std::span(elements, count)) described.push_back(describe(pool, element));
    return pool.array(type, stem, described);
}

Constant floats_or_null(ConstantPool& pool, std::string_view stem, const float* values, size_t count) {
    return pool.array("float", stem, each_of(values, values ? count : 0));
}

template <size_t count>
Constant floats_in_braces(const float (&values)[count]) {
    return braces(each_of(values, count));
}

Constant node_constant(ConstantPool& pool, const pk_node& node) {
    const pk_transform& rest = node.rest;
    return braces(
        {pool.string(node.name), pool.string(node.extras), pool.string(node.gltf),
         floats_or_null(pool, "matrix", node.matrix, 16),
         floats_or_null(pool, "weights", node.weights, node.weight_count),
         braces({floats_in_braces(rest.rotation), floats_in_braces(rest.translation), floats_in_braces(rest.scale)}),
         floats_in_braces(node.fine_translation), node.weight_count, node.parent, node.item, node.skin, node.hidden});
}

Constant skin_constant(ConstantPool& pool, const pk_skin& skin) {
    return braces({pool.string(skin.name), pool.string(skin.extras),
                   pool.array("uint32_t", "joints", each_of(skin.joints, skin.joint_count)),
                   floats_or_null(pool, "inverse_binds", skin.inverse_binds, 16 * size_t(skin.joint_count)),
                   skin.joint_count, skin.skeleton});
}

Constant texture_constant(ConstantPool& pool, const pk_texture& texture) {
    return braces({pool.string(texture.gltf), enumerator("pk_slot", texture.slot), texture.image, texture.uv_set,
                   texture.wrap_s, texture.wrap_t, texture.mag_filter, texture.min_filter, texture.strength});
}

Constant material_constant(ConstantPool& pool, const pk_material& material) {
    return braces(
        {pool.string(material.name), pool.string(material.extras), pool.string(material.gltf),
         array_of(pool, "pk_texture", "textures", material.textures, material.texture_count, texture_constant),
         material.texture_count, floats_in_braces(material.base_color), floats_in_braces(material.emissive),
         material.metallic, material.roughness, material.alpha_cutoff, enumerator("pk_alpha_mode", material.alpha_mode),
         material.double_sided});
}

Constant target_constant(ConstantPool& pool, const pk_morph_target& target) {
    return braces({pool.string(target.name), target.weight});
}

// The facts follow the images, where pk_describe_image looks for them.
Constant images_constant(ConstantPool& pool, const LoadedFile& file, size_t first_image) {
    const pk_scene& scene = file.scene();
    if (scene.image_count == 0) return nullptr;
    std::vector<Constant> images, facts;
    for (uint32_t index = 0; index < scene.image_count; index++) {
        const pk_image& image = scene.images[index];
        const size_t offset = first_image + size_t(image.data - file.file().images);
        images.push_back(braces({pool.string(image.name), pool.string(image.uri),
                                 pool.pointer(fmt::format("payload + {}", offset)), image.size, image.item}));
        const pk_image_info info = pk_describe_image(&file.file(), &scene, index);
        facts.push_back(
            braces({enumerator("pk_image_format", info.format), info.width, info.height, info.error, info.used_share}));
    }
    const std::string type =
        fmt::format("struct {{ pk_image list[{0}]; alignas(8) pk_image_info facts[{0}]; }}", scene.image_count);
    Constant list = pool.object(type, "images", braces({braces(images), braces(facts)}));
    list.text = "images.list";
    return list;
}

Constant values_constant(ConstantPool& pool, const pk_attribute& attribute, size_t vertex_count) {
    const size_t count = vertex_count * attribute.width;
    if (attribute.type == PK_UINT32)
        return pool.array("uint32_t", "values", each_of(static_cast<const uint32_t*>(attribute.values), count));
    if (attribute.type == PK_INT32)
        return pool.array("int32_t", "values", each_of(static_cast<const int32_t*>(attribute.values), count));
    return floats_or_null(pool, "values", static_cast<const float*>(attribute.values), count);
}

Constant primitive_constant(ConstantPool& pool, const pk_primitive& primitive) {
    std::vector<Constant> attributes;
    for (const pk_attribute& attribute : std::span(primitive.attributes, primitive.attribute_count)) {
        attributes.push_back(
            braces({values_constant(pool, attribute, primitive.vertex_count), pool.string(attribute.name),
                    enumerator("pk_semantic", attribute.semantic), enumerator("pk_type", attribute.type),
                    attribute.width, attribute.set, attribute.target}));
    }
    return braces({pool.array("pk_attribute", "attributes", attributes),
                   pool.array("uint32_t", "indices", each_of(primitive.indices, primitive.index_count)),
                   pool.array("uint32_t", "face_sizes",
                              each_of(primitive.face_sizes, primitive.face_sizes ? primitive.face_count : 0)),
                   pool.string(primitive.group), pool.string(primitive.extras), primitive.attribute_count,
                   primitive.vertex_count, primitive.index_count, primitive.face_count, primitive.face_size,
                   primitive.material});
}

Constant mesh_constant(ConstantPool& pool, const pk_mesh& mesh) {
    return pool.array("pk_mesh", "mesh",
                      {braces({braces(each_of(mesh.origin, 3)),
                               array_of(pool, "pk_primitive", "primitives", mesh.primitives, mesh.primitive_count,
                                        primitive_constant),
                               mesh.primitive_count})});
}

Constant curve_constant(ConstantPool& /*pool*/, const pk::clips::PackedCurve& curve) {
    return braces({braces(each_of(curve.low_halves, 2)), curve.format});
}

Constant clip_constant(ConstantPool& pool, const pk_clip* clip) {
    using namespace pk::clips;
    const LoadedClip& loaded = LoadedClip::of(clip);
    std::vector<Constant> batches;
    Constant times = nullptr;
    for (uint32_t index = 0; index < loaded.batch_count; index++) {
        const PackedBatch& batch = loaded.batches[index];
        if (index == 0 || batch.times != loaded.batches[index - 1].times)
            times = floats_or_null(pool, "times", batch.times, batch.key_count);
        const size_t curve_count = batch.track_count ? batch.track_count * loaded.curves_per_track(batch) : 0;
        const size_t row_bytes = size_t(batch.row_size) * batch.key_count + PackedBatch::overhang;
        batches.push_back(
            braces({times, pool.array("uint32_t", "animated", each_of(batch.nodes, batch.track_count)),
                    array_of(pool, "clips::PackedCurve", "curves", batch.curves, curve_count, curve_constant),
                    pool.array("uint8_t", "rows", each_of(batch.rows, row_bytes)), batch.row_size, batch.key_count,
                    batch.track_count, batch.property, batch.interpolation}));
    }
    const Grid& grid = loaded.grid;
    Constant address =
        pool.array("clips::LoadedClip", "clip",
                   {braces({braces({clip->start, clip->end, clip->track_count}),
                            braces({grid.start, grid.end, grid.rate, grid.ticks}), loaded.batch_count,
                            pool.array("clips::PackedBatch", "batches", batches), pool.pointer("&directory.scene")})});
    address.text = "&" + address.text + "->clip";
    return address;
}

}  // namespace

bool scene_can_be_constant(const LoadedFile& file) {
    const pk::Stages stages = stages_of(file.file());
    return !stages.has(pk::SceneStage::inputs) && !stages.has(pk::SceneStage::levels) &&
           !stages.has(pk::MeshStage::groups);
}

ConstantPool scene_as_constants(const LoadedFile& file, const Folded& folded, const std::vector<float>& bind_shapes,
                                size_t first_image) {
    const pk_scene& scene = file.scene();
    ConstantPool pool;
    const Constant block = pool.pointer("payload");
    std::vector<Constant> items;
    for (const pk_item& item : std::span(scene.items, scene.item_count)) {
        items.push_back(
            braces({pool.string(item.name), pool.string(item.extras),
                    folded.meshes && item.kind == PK_MESH ? mesh_constant(pool, *item.mesh) : nullptr,
                    folded.clips && item.clip ? clip_constant(pool, item.clip) : nullptr, nullptr,
                    array_of(pool, "pk_morph_target", "targets", item.targets, item.target_count, target_constant),
                    block, item.target_count, item.joint_count, enumerator("pk_kind", item.kind)}));
    }
    std::vector<pk_skin> skins(scene.skins, scene.skins + scene.skin_count);
    for (pk_skin& skin : skins) skin.inverse_binds = folded.binds ? skin.inverse_binds : nullptr;
    pool.alias("float", "bind_shapes",
               pool.array("float", "shapes", each_of(bind_shapes.data(), folded.binds ? 0 : bind_shapes.size())));
    const Constant whole = braces(
        {pool.string(scene.name), pool.string(scene.extras), pool.string(scene.gltf), pool.pointer("directory.items"),
         array_of(pool, "pk_node", "nodes", scene.nodes, scene.node_count, node_constant),
         array_of(pool, "pk_skin", "skins", skins.data(), skins.size(), skin_constant),
         array_of(pool, "pk_material", "materials", scene.materials, scene.material_count, material_constant),
         images_constant(pool, file, first_image), scene.item_count, scene.node_count, scene.skin_count,
         scene.material_count, scene.image_count, scene.input_count});
    pool.object("Directory", "directory", braces({whole, braces(items)}));
    return pool;
}

}  // namespace packer
