// Meshes into a .pk file.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "lib/container/item.h"
#include "lib/mesh/prepare/options.h"
#include "lib/reduce/reduce.h"

namespace packer {

struct MeshTrace;

// What write_pk needs.
struct MeshPlan {
    Scene scene;                             // without meshes or clips; its nodes are rounded, and refer to `items`
    std::vector<Item> items;                 // equal meshes have one between them
    std::vector<int> item_of_mesh;           // for each mesh of the source; -1 if it has no faces
    std::vector<std::string> not_stored;     // such as "tangents" and "2 vertices in no face"
    std::shared_ptr<const MeshTrace> trace;  // for check_meshes
};

// Ignores the source's clips and `options.reductions`, which are reduce_scene's job. If `nodes` are kept, each keeps
// its index. Throws an Error if a precision cannot be reached.
MeshPlan plan_meshes(Scene source, const MeshOptions& options, const Encoding& encoding);

// The source with the values that plan_meshes rounds it to: the same nodes, meshes, vertices and clips in the same
// order, less the attributes that are not kept. It makes none of the costly searches, so a copy or a mirror image that
// they find may end at another point within the same error. It needs `nodes` to be kept.
Scene snap_meshes(const Scene& source, const MeshOptions& options);

// Lengths are in world space, for the worst instance.
struct MeshReport {
    size_t triangles = 0;  // of all instances; polygons count as the triangles that they would split into
    size_t segments = 0, points = 0;
    size_t parts = 0;
    double error_asked = 0;         // the loosest of any part
    double finest_error_asked = 0;  // the tightest
    double error_reached = 0;       // by any vertex, under any one morph target
    double mean_error = 0;          // the root mean square over corners

    // The worst of each kind of attribute that the file has.
    std::optional<double> normal_error;  // degrees
    std::optional<double> uv_error, color_error, weight_error;

    std::vector<std::string> not_stored;
    ReductionReport reductions;
};

// Measures what the runtime made of a plan's items, corner by corner, and throws an Error if a bound is broken. `nodes`
// stand for the plan's: the same as they were decoded, or with `fixed_nodes`, the plan's own.
MeshReport check_meshes(const MeshPlan& plan, std::span<const Mesh> meshes, const std::vector<Node>& nodes);

struct CompressedMesh {
    Bytes bytes;
    MeshReport report;
};

// Reduces, plans and writes, then loads the bytes with the shipped runtime and measures them. Throws an Error if the
// source has no faces or a bound is broken.
CompressedMesh compress_mesh(Scene source, const MeshOptions& options, const Encoding& encoding);

}  // namespace packer
