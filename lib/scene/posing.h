#pragma once

#include <algorithm>

#include "lib/scene/scene.h"

namespace packer {

// Calls `visit` with each joint that moves a vertex, by its place in the skin, and its share of the vertex's weight.
// A vertex without any weight follows the first joint.
template <class Visit>
void for_each_link(const Primitive& primitive, size_t vertex, Visit visit) {
    const Attribute *joints = primitive.find(Semantic::joints), *weights = primitive.find(Semantic::weights);
    if (!joints || !weights) return;
    const std::span<const double> row = weights->row(vertex);
    double total = 0;
    for (const double weight : row) total += std::max(weight, 0.0);
    if (total == 0) visit(0u, 1.0);
    for (size_t link = 0; link < joints->width; link++) {
        if (row[link] > 0) visit(uint32_t(joints->row(vertex)[link]), row[link] / total);
    }
}

// Vertices with all that moves them.
struct MovingVertices {
    struct Link {
        uint32_t joint;  // its place in the skin
        double weight;   // a vertex's sum to 1
    };
    struct Offset {
        uint32_t target;
        Vec3 shift;
    };

    std::vector<Vec3> positions;
    std::vector<Link> links;
    std::vector<Offset> offsets;                                 // only those that are not zero
    std::vector<size_t> link_starts = {0}, offset_starts = {0};  // for each vertex, and the end

    void add(const Primitive& primitive, size_t vertex);
    std::string key_of_last() const;  // equal for vertices that move alike
    void drop_last();

    std::span<const Link> links_of(size_t vertex) const {
        return {links.data() + link_starts[vertex], links.data() + link_starts[vertex + 1]};
    }
    std::span<const Offset> offsets_of(size_t vertex) const {
        return {offsets.data() + offset_starts[vertex], offsets.data() + offset_starts[vertex + 1]};
    }
};

// Those of points, segments and polygons with area; `all_faces` adds the rest. Those that move alike are listed once.
MovingVertices moving_vertices(const Mesh& mesh, bool all_faces = false);

// Where one instance of a mesh is at one time.
struct Stance {
    Mat4 world{1};                // for vertices without links
    std::vector<Mat4> joints;     // each one's world matrix times its inverse bind matrix; none without a skin
    std::vector<double> weights;  // of the morph targets

    Vec3 place(const MovingVertices& vertices, size_t vertex) const;
    Mat4 matrix_of(const Primitive& primitive, size_t vertex) const;  // after morphing
    bool operator==(const Stance&) const = default;
};

// `world` has a matrix for each node. `weights` are the node's at this time; if empty, it has those of its rest.
Stance stance_of(const Scene& scene, const Instance& instance, const std::vector<Mat4>& world,
                 std::span<const double> weights = {});

}  // namespace packer
