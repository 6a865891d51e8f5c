// Decoded meshes against their source, corner by corner, as they show at rest: with skins posed, with their morph
// weights, and under each morph target alone.
#pragma once

#include "lib/measure/trace.h"

namespace packer {

// Lengths are in world space, for the worst instance.
struct MeshReport {
    size_t triangles = 0;         // of all instances; polygons count as the triangles that they would split into
    size_t source_triangles = 0;  // the same before remeshing
    size_t segments = 0, points = 0;
    size_t parts = 0;
    double error_asked = 0;         // the loosest of any part
    double finest_error_asked = 0;  // the tightest
    double error_reached = 0;       // by any vertex, or by any point of a remeshed surface
    double mean_error = 0;          // the root mean square over corners

    // The worst of each kind of attribute that the file has.
    std::optional<double> normal_error;  // degrees
    std::optional<double> uv_error, color_error, weight_error;

    struct OfItem {
        double asked = 0, reached = 0;  // the loosest, and the farthest
        double share = 0;               // the most that a vertex has used of its own error: at most 1 if all hold
    };
    std::vector<OfItem> items;
};

// False for an instance that is squashed nearly flat: its normals are then only kept within their error in the mesh's
// own space.
bool has_faithful_normals(const Mat3& matrix);

// The trace's items as they were decoded: some of the meshes of a scene, shown by some of its nodes.
struct DecodedMeshes {
    const Scene& scene;
    const std::vector<Mat4>& world;  // of its nodes
    int first_mesh = 0, first_node = 0;
};

// Throws an Error if faces or attributes did not come back. Positions may be too far off: the items' shares tell.
MeshReport check_meshes(const MeshTrace& trace, const DecodedMeshes& decoded);

}  // namespace packer
