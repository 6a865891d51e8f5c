// A glTF file in the making: its JSON and its one buffer.
#pragma once

#include <nlohmann/json.hpp>
#include <set>

#include "lib/export/export.h"

namespace packer {

using GltfJson = nlohmann::ordered_json;

enum class GltfComponent { int16 = 5122, uint8 = 5121, uint16 = 5123, uint32 = 5125, float32 = 5126 };
enum class GltfUse { other, vertices, indices };

struct GltfLayout {
    size_t width = 1;  // 1 to 4, or 9 or 16 for a matrix
    GltfComponent component = GltfComponent::float32;
    GltfUse use = GltfUse::other;
    bool bounded = false;  // whether it states its least and greatest values
};

struct GltfDocument {
    GltfJson json = GltfJson::object();
    Bytes buffer;
    std::set<std::string> required_extensions;

    // Each returns the index of what it added.
    size_t add(const char* list, GltfJson element);
    size_t add_view(ByteView bytes, GltfJson view = GltfJson::object());
    size_t add_accessor(std::span<const double> values, const GltfLayout& layout);
    size_t add_sparse_accessor(std::span<const double> scalars);  // of floats, some of which are not 0
};

// The JSON that a scene holds as text: null if there is none, and a string if it is not JSON.
GltfJson parse_stored_json(const std::string& text);

// The same, but anything other than an object becomes an empty one.
GltfJson parse_stored_object(const std::string& text);

// An object with a name and extras, each only if there is one.
GltfJson named_object(const std::string& name, const std::string& extras);

template <class Vector>
GltfJson json_array(const Vector& vector) {
    GltfJson array = GltfJson::array();
    for (int axis = 0; axis < Vector::length(); axis++) array.push_back(vector[axis]);
    return array;
}

// The parts of a scene that has been through conform_to_gltf. Images go into the buffer of a .glb, else beside `path`.
void add_gltf_materials(GltfDocument& document, const Scene& scene, const Path& path, Exported& exported);
void add_gltf_meshes(GltfDocument& document, const Scene& scene, Exported& exported);
void add_gltf_nodes(GltfDocument& document, const Scene& scene);

// This comes last, as it looks through all the rest.
void add_gltf_extensions(GltfDocument& document, const Scene& scene);

}  // namespace packer
