// What every parser promises: any bytes give either an Error or a scene that the encoders can trust.
#pragma once

#include <cstdlib>
#include <numeric>

#include "lib/base/error.h"
#include "lib/import/common/axes.h"
#include "lib/import/common/readers.h"
#include "lib/import/validate.h"
#include "lib/scene/cache_points.h"
#include "lib/scene/gltf_extensions.h"

namespace packer::fuzz {

inline void require(bool promise) {
    if (!promise) std::abort();
}

inline void require_index(int index, size_t count) { require(index >= -1 && index < int(count)); }

inline void check_mesh(const Mesh& mesh, const Scene& scene) {
    for (const Primitive& primitive : mesh.primitives) {
        const std::vector<uint32_t>& sizes = primitive.face_sizes;
        require(!sizes.empty() && std::reduce(sizes.begin(), sizes.end(), size_t(0)) == primitive.indices.size());
        for (const uint32_t size : sizes) require(size > 0 && std::min(size, 3u) == std::min(sizes.front(), 3u));
        require(primitive.cache_points.empty() || primitive.cache_points.size() == primitive.positions.size());
        require_index(primitive.material, scene.materials.size());
        require(primitive.variants.size() <= scene.variants.size());
        for (const int material : primitive.variants) require_index(material, scene.materials.size());
        for (const Attribute& attribute : primitive.attributes) {
            require(attribute.width > 0 && attribute.values.size() == primitive.positions.size() * attribute.width);
            require_index(attribute.target, mesh.targets.size());
        }
    }
}

inline void check_scene(const Scene& scene) {
    for (const Mesh& mesh : scene.meshes) check_mesh(mesh, scene);
    for (size_t node = 0; node < scene.nodes.size(); node++) {
        require_index(scene.nodes[node].parent, node);
        require_index(scene.nodes[node].mesh, scene.meshes.size());
        require_index(scene.nodes[node].skin, scene.skins.size());
        for (const int linked : linked_nodes(scene.nodes[node])) require(size_t(linked) < scene.nodes.size());
    }
    for (const Skin& skin : scene.skins) {
        require(skin.joints.size() == skin.inverse_binds.size());
        for (const int joint : skin.joints) require(size_t(joint) < scene.nodes.size());
    }
    for (const Material& material : scene.materials) {
        for (const Texture& texture : material.textures) require(size_t(texture.image) < scene.images.size());
    }
    for (const Clip& clip : scene.clips) {
        for (const Channel& channel : clip.channels) {
            const Node& node = scene.nodes.at(channel.node);
            const size_t points = node.mesh < 0 ? 0 : cache_point_count(scene.meshes[node.mesh]);
            const size_t widths[] = {3, 4, 3, weight_count(scene, node), 1, 3 * points};
            const size_t rows = channel.times.size() * channel.rows_per_key();
            require(rows > 0 && channel.values.size() == rows * widths[size_t(channel.property)]);
        }
    }
}

// The input's folder does not exist, so every file that it refers to is missing or out of bounds.
template <class Reader>
int try_parser(const uint8_t* data, size_t size, Reader read) {
    try {
        Source source("/nonexistent/input", {});
        Scene scene = read(Bytes(data, data + size), source);
        change_axes(scene, -turn_to_y(UpAxis::z), 2);
        validate(scene);
        check_scene(scene);
    } catch (const Error&) {
        return 0;
    }
    return 0;
}

}  // namespace packer::fuzz
