// What the verifier needs of the mesh encoder: which vertex of the source each decoded index stands for.
#pragma once

#include <memory>

#include "lib/scene/scene.h"

namespace packer {

// How far each value may be from its source.
struct AttributeLimits {
    double normal = 0;               // degrees
    std::array<double, 2> uvs = {};  // of the first set, and of all further ones
    double color = 0;
    std::optional<double> color_on_screen;
    double weight = 0;
};

// Of a remeshed batch, whose vertices are not the source's. Lengths are in world space at rest.
struct SurfaceTrace {
    Primitive source;            // only positions and faces
    std::vector<double> errors;  // for each of its vertices, what was asked
    size_t source_triangles = 0;
    double stretch = 1;  // the most that an instance lengthens anything
    double growth = 1;   // the most that clips do beyond that

    // How far the new faces are from the source before they are rounded, as the encoder has proved for every pose.
    std::vector<double> spent;  // around each of the batch's vertices
    AttributeLimits spent_by_attributes;
};

struct BatchTrace {
    Primitive source;            // only its vertices
    std::vector<double> errors;  // for each of them, what was asked
    AttributeLimits limits;
    std::vector<std::vector<uint32_t>> vertices;  // for each of the batch's primitives, that of each index
    size_t face_count = 0, index_count = 0;       // in the source
    size_t part_count = 0;
    std::shared_ptr<const SurfaceTrace> surface;  // if it is set, `source` has the new vertices

    double spent_at(size_t vertex) const { return surface ? surface->spent[vertex] : 0; }
};

struct MeshTrace {
    struct ItemTrace {
        uint32_t shape;
        std::vector<Instance> instances;  // as the source places them
        size_t shown_count;               // how many of them are real
    };

    Scene stage;  // what the instances refer to: the source's nodes and skins, and its meshes' targets
    std::vector<std::vector<BatchTrace>> shapes;
    std::vector<ItemTrace> items;
    bool cell_is_given = false;  // then nothing is set aside for floats
};

// A decoded vertex, one of the source that it stands for, and at how many corners.
struct VertexPair {
    uint32_t decoded, source, corners;
};

// `sources` has the source's vertex at each of the primitive's indices.
std::vector<VertexPair> pair_vertices(const Primitive& decoded, std::span<const uint32_t> sources);

}  // namespace packer
