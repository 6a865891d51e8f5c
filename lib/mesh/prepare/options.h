#pragma once

#include <cmath>
#include <optional>
#include <vector>

#include "lib/scene/keep.h"
#include "lib/scene/length.h"

namespace packer {

// The arguments of round_nodes.
struct NodeRounding {
    double tolerance = 0, shell = 0;

    bool operator==(const NodeRounding&) const = default;
};

// What rounding a mesh's positions may take of its errors.
struct PositionAim {
    double share = 1;
    double most = INFINITY;  // in world space at rest

    bool operator==(const PositionAim&) const = default;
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
    bool remesh = false;  // whether the errors bound the surface, and vertices and faces may change

    // Which of those the user has fixed. Colours that are not fixed have their bits on the screen's scale too.
    struct Fixed {
        bool normals = false, uvs = false, colors = false, skin = false;

        bool operator==(const Fixed&) const = default;
    } fixed;

    // The rest is the driver's.

    // Empty, or for each mesh its error in world space at rest, in place of `bits`, `error`, `detail` and `grid`.
    std::vector<double> mesh_errors;
    bool mesh_errors_are_default = false;

    std::vector<PositionAim> position_aims;  // empty, or for each mesh

    // What a budget multiplies the steps of UVs and colours by.
    double uv_coarseness = 1, color_coarseness = 1;

    // Above 0, no error is finer than this many times what floats can safely hold.
    double float_room = 0;

    // For meshes that share their file with clips or recipes: the most that the nodes may be rounded.
    std::optional<NodeRounding> node_rounding;

    // Whether the encoder chooses the errors, and so must keep small parts in shape and layers apart.
    bool guards_looks() const {
        return mesh_errors.empty() ? !bits && !error && !detail && !grid : mesh_errors_are_default;
    }

    bool operator==(const MeshOptions&) const = default;
};

}  // namespace packer
