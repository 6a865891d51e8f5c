#include "lib/recipe/bake/flipbook.h"

#include <glm/gtc/type_ptr.hpp>

namespace packer::baking {

size_t most_targets(const pk_recipe& recipe) {
    constexpr size_t most = 240, most_vertices = 1 << 23;  // the second over all targets together
    return std::clamp<size_t>(most_vertices / (recipe.vertex_count + 1), 2, most);
}

Offsets offsets_of(const Frame& frame, const Mesh& mesh) {
    Offsets offsets(frame.size());
    size_t first = 0;
    for (const Primitive& primitive : mesh.primitives) {
        const size_t count = 3 * primitive.positions.size();
        const auto subtract = [&](size_t start, const double* rest) {
            for (size_t i = 0; i < count; i++) offsets[start + i] = frame[start + i] - rest[i];
        };
        subtract(first, glm::value_ptr(primitive.positions[0]));
        if (const Attribute* normals = primitive.find(Semantic::normal))
            subtract(frame.size() / 2 + first, normals->values.data());
        first += count;
    }
    return offsets;
}

void add_target(const Offsets& offsets, Mesh& mesh) {
    const int target = int(mesh.targets.size());
    mesh.targets.emplace_back();
    const double* next = offsets.data();
    for (Primitive& primitive : mesh.primitives) {
        const size_t count = 3 * primitive.positions.size();
        const auto add = [&](Semantic semantic, const double* values) {
            Attribute attribute = {.semantic = semantic, .width = 3, .target = target};
            attribute.values.assign(values, values + count);
            primitive.attributes.push_back(std::move(attribute));
        };
        add(Semantic::position, next);
        if (primitive.find(Semantic::normal)) add(Semantic::normal, next + offsets.size() / 2);
        next += count;
    }
}

void add_frame(const Frame& frame, Mesh& mesh, Take& take) {
    add_target(offsets_of(frame, mesh), mesh);
    take.weights.emplace_back(mesh.targets.size()).back() = 1;
}

void add_channels(const Take& take, int mesh, Scene& scene) {
    give_meshes_nodes(scene);
    Channel channel = {0, Property::weights, Interpolation::linear, take.times};
    for (std::vector<double> weights : take.weights) {
        weights.resize(scene.meshes[mesh].targets.size());
        channel.values.insert(channel.values.end(), weights.begin(), weights.end());
    }
    for (; channel.node < std::ssize(scene.nodes); channel.node++) {
        if (scene.nodes[channel.node].mesh == mesh) scene.clips[take.clip].channels.push_back(channel);
    }
}

}  // namespace packer::baking
