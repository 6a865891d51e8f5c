#pragma once

#include <optional>
#include <vector>

#include "lib/scene/keep.h"
#include "lib/scene/length.h"

namespace packer {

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

    // Empty, or for each mesh its error in world space at rest, in place of `bits`, `error`, `detail` and `grid`.
    std::vector<double> mesh_errors;

    // The caller has rounded the nodes, or animates them: they stay exactly as they are, and vertices get all the
    // error.
    bool fixed_nodes = false;
};

}  // namespace packer
