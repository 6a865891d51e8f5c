// What a .pk file tells of its own error. It stores no error, but it does store the step of each quantiser.
#pragma once

#include <map>
#include <numbers>

#include "lib/decode/loaded_file.h"

namespace packer::compress {

// The farthest that rounding to a grid moves a point.
inline double error_of_cell(double cell) { return cell * std::numbers::sqrt3 / 2; }

// The cells of the grids that a mesh's parts are on, or the step of its morph targets where that is finer.
struct Cells {
    double finest = 0, coarsest = 0;
    std::map<std::array<double, 3>, double> by_position;  // empty if there is only one

    // The finest, for a position that the file does not have.
    double at(const Vec3& position) const;
};

// Where a mesh has several steps for one attribute, this has the finest. A step of 0 means that values are exact.
struct MeshSteps {
    Cells cells;
    bool keeps_order = false;  // its polygons were packed with `--keep order`
    int finer = -1;            // the mesh of which it is a level of detail
    double direction = 0;      // of the lattice that normals and tangents step on
    double color = 0, weight = 0;
    std::map<uint32_t, double> uvs;  // by set

    // The farthest that rounding turns a normal, in degrees.
    double direction_error() const;
    double uv_step(uint32_t set) const { return uvs.contains(set) ? uvs.at(set) : 0; }
};

// For a node and a property, the step of each curve.
using ClipSteps = std::map<std::pair<int, Property>, std::vector<double>>;

// Meshes and clips are in the order of their items. What a recipe computes has no steps.
struct ToldSteps {
    std::vector<MeshSteps> meshes;
    std::vector<ClipSteps> clips;
};

// Loads the file once more, and listens.
ToldSteps told_steps(ByteView file);

}  // namespace packer::compress
