// Decoded meshes against their source, corner by corner, at rest.
#pragma once

#include "lib/measure/trace.h"

namespace packer {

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
};

// False for an instance that is squashed nearly flat: its normals are then only kept within their error in the mesh's
// own space.
bool has_faithful_normals(const Mat3& matrix);

// `meshes` are the trace's items as decoded, and `nodes` place them. Throws an Error if a bound is broken.
MeshReport check_meshes(const MeshTrace& trace, std::span<const Mesh> meshes, const std::vector<Node>& nodes);

}  // namespace packer
