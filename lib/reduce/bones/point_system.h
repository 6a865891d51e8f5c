// The least squares problem of one point, whose unknowns are its bind position and its weights.
//
// A skinned point is linear in each weight times the position. So its squared misses, summed over any number of frames,
// follow from a few sums that are taken once, and a step of the point costs the same however long the clip is.
#pragma once

#include "lib/reduce/bones/skinning.h"

namespace packer::bones {

// For each two joints a and b, the sum over the frames of weight * transpose(matrix of a) * (matrix of b).
class TrackProducts {
public:
    TrackProducts(const std::vector<Track>& tracks, std::span<const double> frame_weights);

    const Mat4& of(uint32_t a, uint32_t b) const { return products_[a * joints_ + b]; }

private:
    size_t joints_;
    std::vector<Mat4> products_;
};

// The sum of one such pair.
Mat4 track_product(const Track& a, const Track& b, std::span<const double> frame_weights);

// A move of a point: three numbers for its position, then the weight that each further link takes from the first.
using PointStep = std::array<double, 3 + most_links>;

// The Gauss-Newton matrix of one point, as L * D * transpose(L).
class PointSystem {
public:
    PointSystem(const TrackProducts& products, const Binding& binding);

    size_t size() const { return size_; }
    PointStep solve(const PointStep& right) const { return solve(right, size_); }
    // For the first `size` unknowns, while the others stay.
    PointStep solve(PointStep right, size_t size) const;

    // Half the slope of the point's cost along the position, and along a link's weight, but for the path's part.
    const Vec4& pull(size_t link) const { return pulls_[link]; }

    // Half the cost's curvature along a new link's weight, once all other unknowns have made up for it.
    double stiffness_of_new_link(const TrackProducts& products, const Binding& binding, uint32_t joint) const;

private:
    // Turns a row of the matrix into that of L, given the rows above it, and returns its entry of D.
    double eliminate(PointStep& row, size_t index, double diagonal) const;

    size_t size_;
    std::array<PointStep, 3 + most_links> lower_;
    PointStep inverse_diagonal_;
    std::array<Vec4, most_links + 1> pulls_;
    std::array<Vec4, most_links + 1> with_first_;  // for each link, its product with the first, times the position
};

}  // namespace packer::bones
