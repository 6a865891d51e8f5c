// What becomes of a batch whose vertices and faces may change.
#pragma once

#include "lib/measure/trace.h"
#include "lib/mesh/prepare/batch.h"
#include "lib/remesh/errors.h"
#include "lib/remesh/poses.h"

namespace packer {

// What new faces may take. The rest is room for the verifier's proof.
constexpr double share_of_reach = 0.997;

struct RemeshTask {
    const Batch& batch;  // with the points of `lattice`. Their reach may be less than rounding to their step needs
    const Lattice& lattice;
    const std::vector<bool>& is_fixed;  // for each of its points: whether it must end where it is rounded to
    const Poses& poses;
    SurfaceErrors limits;
    bool may_copy;  // whether the codec can place copies between the points of the grid
    int effort;

    // From cells to the mesh's space.
    Mat4 to_mesh() const;
};

// A batch on its way to a lattice, which may have to be finer than the task's.
struct Remeshed {
    struct Point {
        Vec3 exact, rounded;  // in the task's cells
        double step, reach;
        double spent;  // how far the surface around it is from the source already
        double error;  // as in LatticePoint
        bool is_pinned, leads;
    };

    Batch batch;  // without its points
    std::vector<Point> points;
    double finest_step = 1;

    Primitive source;  // the faces that it stands for, with polygons as the triangles that were simplified
    SurfaceErrors errors;

    // The batch on a lattice whose cell is `step` of the task's.
    Batch on_grid(double step) const;
};

// `lattice` with cells that are `step` of its own, which is a power of two up to 1. It has no points.
Lattice finer_lattice(const Lattice& lattice, double step);

// An unchanged batch on that.
Batch on_finer_grid(Batch batch, double step);

// Three vertices for each triangle whose corners are at three points.
std::vector<uint32_t> proper_triangles(const Batch& batch);

}  // namespace packer
