// Chooses a family's grid, and rounds its points to it.
//
// Points that may move further are rounded to every so many cells. Each such step is a multiple of all finer ones, so
// a face can be coded on the finest step of its corners, and no two faces disagree about a point.
#pragma once

#include "formats/codec/mesh/grid.h"
#include "formats/codec/mesh/surface.h"
#include "lib/mesh/prepare/precision.h"

namespace packer {

inline Vec3 vector_of(const pk::GridPoint& point) { return {point.axis[0], point.axis[1], point.axis[2]}; }
inline pk::GridPoint grid_point_of(const Vec3& point) {
    return {{int32_t(point.x), int32_t(point.y), int32_t(point.z)}};
}

// Places and lengths are in cells from the grid's anchor, unless said otherwise.
struct LatticePoint {
    Vec3 exact;
    pk::GridPoint rounded;
    uint32_t step;  // `rounded` is a multiple of this
    double reach;   // how far from `exact` it may end
    double error;   // what was asked, in world space
};

struct Lattice {
    pk::MeshGrid grid = {};
    std::vector<LatticePoint> points;  // for each of the family's
    bool is_binding = false;           // whether the user wants every point on it, so that none may be placed between
    size_t file_points = 0;            // as requested

    Vec3 origin() const { return {grid.origin[0], grid.origin[1], grid.origin[2]}; }

    // The position that the runtime gives a point whose coordinates are in 2^-fraction_bits of a cell.
    Vec3 position_of(const pk::GridPoint& point, uint32_t fraction_bits = 0) const;
};

inline Vec3 anchor_of(const pk::MeshGrid& grid) { return {grid.anchor(0), grid.anchor(1), grid.anchor(2)}; }

// To the nearest that a grid can hold.
void set_anchor(pk::MeshGrid& grid, const Vec3& cells);

struct LatticeRequest {
    double spent = 0;                 // of each error, by the nodes and by welding
    std::optional<double> grid_cell;  // of --grid
    bool may_anchor = true;
    size_t file_points = 0;  // in all the meshes, which should have one size of cell so that they learn from each other
};

// `errors` are from point_errors. Throws an Error if floats cannot hold them.
Lattice choose_lattice(const Family& family, std::span<const double> errors, const LatticeRequest& request);

// The reach, in the family's space, that `error` gives a point if the nodes spend none of it.
double reach_of_error(const Family& family, const Lattice& asked, double error);

// A lattice with the origin and errors of `asked`. Each point gets `reach`, which is in the family's space, divided by
// 2 to the power of its `halvings`.
Lattice refine_lattice(const Family& family, const Lattice& asked, double reach, std::span<const int> halvings,
                       bool may_anchor);

}  // namespace packer
