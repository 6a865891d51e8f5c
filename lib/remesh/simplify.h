// The ways in which the passes of a Simplifier are put together.
#pragma once

#include "lib/remesh/simplifier.h"

namespace packer {

// To the fewest faces that the limits allow, with every point on a grid. A few may get a finer step, as far as
// `finest_step`. False if that is not enough.
bool simplify_onto_grid(Overlay& overlay, const SurfaceErrors& limits, double step, double finest_step, int effort);

// Only removes points, and rounds the others to a grid that is within their reach. What is left of a hand-made mesh
// keeps its equal coordinates and its attributes, which can be worth more than fewer faces. False if it is not.
bool remove_points(Overlay& overlay, const SurfaceErrors& limits, double step);

// With no grid, and with faces of a good shape: a cage to subdivide.
void simplify_to_cage(Overlay& overlay, const SurfaceErrors& limits);

// Raises the limits only as far as each number of faces needs. The reach of the sheet's points is the model's size.
class Thinning {
public:
    // The most that the surface will ever move, as a share of the model's size. Beyond it little of a shape is left.
    static constexpr double greatest_distance = 0.05;

    explicit Thinning(Overlay& overlay) : overlay_(overlay), simplifier_(overlay) {
        simplifier_.set_least_quality(0.002);  // bevels and bars are slim, and must get slimmer before they go
    }

    // One round of edits towards so many faces. False if no more will come nearer.
    bool advance(size_t face_count);

    // The limit of the next round.
    double distance() const { return distance_; }

private:
    Overlay& overlay_;
    Simplifier simplifier_;
    double distance_ = 1e-5;
    bool is_spent_ = false;
};

// Adds the overlay's faces, as one replica has them, to `result`, which has the attributes of the sheet's primitive.
// Returns the overlay's point for each new vertex.
std::vector<uint32_t> append_replica(const Overlay& overlay, size_t replica, Primitive& result);

}  // namespace packer
