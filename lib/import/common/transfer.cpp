#include "lib/import/common/transfer.h"

#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <concepts>
#include <sstream>

#include "lib/base/error.h"

namespace cereal {

template <class Value, class... Types>
concept OneOf = (std::same_as<Value, Types> || ...);

template <class Archive,
          OneOf<packer::Vec3, packer::Vec4, packer::Mat3, packer::Mat4, packer::Transform, packer::SavedVertices::Run>
              Numbers>
void serialize(Archive& archive, Numbers& numbers) {
    archive(binary_data(&numbers, sizeof numbers));
}

// A plain Path parameter would take strings too.
template <class Archive, std::same_as<packer::Path> Path>
void save(Archive& archive, const Path& path) {
    archive(path.string());
}

template <class Archive, std::same_as<packer::Path> Path>
void load(Archive& archive, Path& path) {
    std::string text;
    archive(text);
    path = text;
}

template <class Archive>
void serialize(Archive& archive, packer::Attribute& attribute) {
    archive(attribute.semantic, attribute.width, attribute.values, attribute.set, attribute.target, attribute.name,
            attribute.integer);
}

template <class Archive>
void serialize(Archive& archive, packer::Primitive& primitive) {
    archive(primitive.positions, primitive.attributes, primitive.indices, primitive.face_sizes, primitive.material,
            primitive.group, primitive.extras, primitive.variants, primitive.cache_points);
}

template <class Archive>
void serialize(Archive& archive, packer::MorphTarget& target) {
    archive(target.name, target.weight);
}

template <class Archive>
void serialize(Archive& archive, packer::Mesh& mesh) {
    archive(mesh.name, mesh.primitives, mesh.targets, mesh.extras);
}

template <class Archive>
void serialize(Archive& archive, packer::Node& node) {
    archive(node.name, node.parent, node.rest, node.matrix, node.mesh, node.skin, node.weights, node.visible,
            node.extras, node.gltf);
}

template <class Archive>
void serialize(Archive& archive, packer::Skin& skin) {
    archive(skin.name, skin.joints, skin.inverse_binds, skin.skeleton, skin.extras);
}

template <class Archive>
void serialize(Archive& archive, packer::Image& image) {
    archive(image.name, image.data, image.uri, image.item, image.origin);
}

template <class Archive>
void serialize(Archive& archive, packer::Texture& texture) {
    archive(texture.slot, texture.image, texture.uv_set, texture.wrap_s, texture.wrap_t, texture.mag_filter,
            texture.min_filter, texture.strength, texture.gltf);
}

template <class Archive>
void serialize(Archive& archive, packer::Material& material) {
    archive(material.name, material.base_color, material.emissive, material.metallic, material.roughness,
            material.alpha_cutoff, material.alpha_mode, material.double_sided, material.textures, material.extras,
            material.gltf);
}

template <class Archive>
void serialize(Archive& archive, packer::Channel& channel) {
    archive(channel.node, channel.property, channel.interpolation, channel.times, channel.values);
}

template <class Archive>
void serialize(Archive& archive, packer::Clip& clip) {
    archive(clip.name, clip.channels, clip.extras);
}

template <class Archive>
void serialize(Archive& archive, packer::Scene& scene) {
    archive(scene.name, scene.nodes, scene.meshes, scene.skins, scene.materials, scene.images, scene.clips, scene.unit,
            scene.extras, scene.gltf, scene.variants, scene.required_extensions);
}

template <class Archive>
void serialize(Archive& archive, packer::Imported& imported) {
    packer::SavedVertices& saved = imported.saved_vertices;
    archive(imported.scene, imported.files, imported.warnings, imported.not_stored, saved.count, saved.runs,
            saved.conversion);
}

template <class Archive>
void serialize(Archive& archive, packer::ImportOptions& options) {
    archive(options.unit, options.scale, options.up, options.left_handed, options.allow_outside, options.cache,
            options.fps);
}

}  // namespace cereal

namespace packer {

std::string serialise(const Imported& imported) {
    std::ostringstream stream(std::ios::binary);
    cereal::BinaryOutputArchive{stream}(imported);
    return std::move(stream).str();
}

Imported deserialise(std::string bytes) {
    std::istringstream stream(std::move(bytes), std::ios::binary);
    Imported imported;
    try {
        cereal::BinaryInputArchive{stream}(imported);
    } catch (const cereal::Exception&) {
        throw Error("the process that read it sent a damaged scene");
    }
    return imported;
}

std::string serialise_request(const Source& source) {
    std::ostringstream stream(std::ios::binary);
    cereal::BinaryOutputArchive{stream}(source.path(), source.options());
    return std::move(stream).str();
}

Source deserialise_request(const std::string& bytes) {
    std::istringstream stream(bytes, std::ios::binary);
    Path path;
    ImportOptions options;
    cereal::BinaryInputArchive{stream}(path, options);
    return {path, options};
}

}  // namespace packer
