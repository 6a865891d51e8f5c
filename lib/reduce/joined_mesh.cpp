#include "lib/reduce/joined_mesh.h"

#include <tuple>

#include "lib/scene/faces.h"
#include "lib/scene/triangulate.h"

namespace packer {
namespace {

template <class Attributes>
auto find_alike(Attributes& attributes, const Attribute& wanted) {
    const auto key_of = [](const Attribute& each) {
        return std::tie(each.semantic, each.set, each.target, each.name, each.integer);
    };
    return std::ranges::find(attributes, key_of(wanted), key_of);
}

// Cuts the row, or fills it with zeros.
void append_row(std::span<const double> row, Attribute& attribute) {
    const size_t end = attribute.values.size() + attribute.width;
    attribute.values.insert(attribute.values.end(), row.begin(), row.end());
    attribute.values.resize(end);
}

}  // namespace

Primitive join_polygons(const Mesh& mesh) {
    Primitive joined;
    for (const Primitive& primitive : mesh.primitives) {
        for (const Attribute& attribute :
             primitive.has_polygons() ? without_vertices(primitive).attributes : std::vector<Attribute>()) {
            const auto found = find_alike(joined.attributes, attribute);
            Attribute& own = found == joined.attributes.end() ? joined.attributes.emplace_back(attribute) : *found;
            own.width = std::max(own.width, attribute.width);
        }
    }
    Attribute numbers{.width = 1, .integer = true};
    for (const Primitive& primitive : mesh.primitives) {
        if (!primitive.has_polygons()) continue;
        for (const uint32_t vertex : triangulate(primitive))
            joined.indices.push_back(uint32_t(joined.positions.size()) + vertex);
        joined.positions.insert(joined.positions.end(), primitive.positions.begin(), primitive.positions.end());
        numbers.values.resize(joined.positions.size(), double(&primitive - mesh.primitives.data()));
        for (Attribute& attribute : joined.attributes) {
            const auto own = find_alike(primitive.attributes, attribute);
            for (size_t vertex = 0; vertex < primitive.positions.size(); vertex++)
                append_row(own == primitive.attributes.end() ? std::span<const double>() : own->row(vertex), attribute);
        }
    }
    joined.face_sizes.assign(joined.indices.size() / 3, 3);
    joined.attributes.push_back(std::move(numbers));
    return joined;
}

Mesh split_polygons(const Mesh& mesh, const Primitive& joined) {
    Mesh result{mesh.name, {}, mesh.targets, mesh.extras};
    std::vector<std::vector<const Attribute*>> sources;  // for each primitive and each of its attributes
    for (const Primitive& primitive : mesh.primitives) {
        sources.emplace_back();
        for (Attribute& attribute : result.primitives.emplace_back(without_vertices(primitive)).attributes) {
            if (!primitive.has_polygons()) break;
            sources.back().push_back(&*find_alike(joined.attributes, attribute));
            // A new vertex may have as many links as any had.
            if (attribute.semantic == Semantic::joints || attribute.semantic == Semantic::weights)
                attribute.width = sources.back().back()->width;
        }
    }
    std::vector<uint32_t> own_vertices;
    const auto number_of = [&](size_t vertex) { return size_t(joined.attributes.back().values[vertex]); };
    for (size_t vertex = 0; vertex < joined.positions.size(); vertex++) {
        Primitive& primitive = result.primitives[number_of(vertex)];
        own_vertices.push_back(uint32_t(primitive.positions.size()));
        primitive.positions.push_back(joined.positions[vertex]);
        for (size_t i = 0; i < primitive.attributes.size(); i++)
            append_row(sources[number_of(vertex)][i]->row(vertex), primitive.attributes[i]);
    }
    for (const uint32_t vertex : joined.indices)
        result.primitives[number_of(vertex)].indices.push_back(own_vertices[vertex]);
    for (size_t index = 0; index < mesh.primitives.size(); index++) {
        Primitive& primitive = result.primitives[index];
        primitive.face_sizes.assign(primitive.indices.size() / 3, 3);
        if (primitive.indices.empty()) primitive = mesh.primitives[index];
    }
    return result;
}

}  // namespace packer
