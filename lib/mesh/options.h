#pragma once

#include <optional>
#include <vector>

#include "lib/scene/keep.h"
#include "lib/scene/length.h"

namespace packer {

// Changes to the geometry itself, made before it is rounded.
struct Reductions {
    bool prune = false;              // remove joints that move no geometry
    std::optional<int> max_weights;  // joints for each vertex
    std::optional<double> simplify;  // the share of the triangles to keep, above 0 and up to 1
    int lods = 0;                    // coarser levels to add to each mesh, each with half the triangles of the last
};

// At most one of `bits`, `error`, `detail` and `grid` is set.
struct MeshOptions {
    std::optional<int> bits;
    std::optional<Length> error;
    std::optional<double> detail;  // percent of a part's median edge
    std::optional<Length> grid;
    std::vector<NamedLength> parts;
    double normal_error = 1;  // degrees
    int uv_bits = 12, color_bits = 8, skin_bits = 8;
    KeepSet keep;
    Reductions reductions;

    // Empty, or for each mesh its error in world space at rest, in place of `bits`, `error`, `detail` and `grid`.
    std::vector<double> mesh_errors;

    // The caller has rounded the nodes, or animates them: they stay exactly as they are, and vertices get all the
    // error.
    bool fixed_nodes = false;
};

}  // namespace packer
