#pragma once

#include "lib/scene/scene.h"

namespace packer {

// The vertices of a mesh with all that moves them. Those that are equal in this are listed once.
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

    std::span<const Link> links_of(size_t vertex) const {
        return {links.data() + link_starts[vertex], links.data() + link_starts[vertex + 1]};
    }
    std::span<const Offset> offsets_of(size_t vertex) const {
        return {offsets.data() + offset_starts[vertex], offsets.data() + offset_starts[vertex + 1]};
    }
};

// Those of points, segments and polygons with area, which are what a file must give back. `all_faces` adds the rest.
MovingVertices moving_vertices(const Mesh& mesh, bool all_faces = false);

// Where one instance of a mesh is at one time.
struct Stance {
    Mat4 world{1};                // for vertices without links
    std::vector<Mat4> joints;     // each one's world matrix times its inverse bind matrix; none without a skin
    std::vector<double> weights;  // of the morph targets

    Vec3 place(const MovingVertices& vertices, size_t vertex) const;
    bool operator==(const Stance&) const = default;
};

// `world` has a matrix for each node. `weights` are the node's at this time; if empty, it has those of its rest.
Stance stance_of(const Scene& scene, const Instance& instance, const std::vector<Mat4>& world,
                 std::span<const double> weights = {});

}  // namespace packer
