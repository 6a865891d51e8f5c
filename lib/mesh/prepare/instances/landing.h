// Moves a piece's points as the decoder will, and tells whether they then are within their reach.
#pragma once

#include "lib/mesh/prepare/instances/pieces.h"
#include "lib/mesh/prepare/instances/similarity.h"

namespace packer {

using GridPoints = std::vector<pk::GridPoint>;  // one for each point of a piece

// It points to its arguments. Coded points are in cells, and placed ones in fractions of a cell.
class Landing {
public:
    Landing(const Batch& batch, const Piece& piece, uint32_t fraction_bits)
        : batch_(batch), piece_(piece), fraction_bits_(fraction_bits) {}

    // The piece as it is coded in a frame, each point on its own step.
    GridPoints rounded_in(const Similarity& frame) const;

    // Where the points end; nothing if one is out of reach.
    std::optional<GridPoints> of_coded(const GridPoints& coded, const pk::GridTransform& motion) const;
    std::optional<GridPoints> of_placed(GridPoints placed, const pk::GridTransform& motion) const;

    // Rounds those of `coded` afresh that would end out of reach, or are off their steps. Returns how many.
    size_t round_strays(GridPoints& coded, const Similarity& frame, const pk::GridTransform& motion) const;

private:
    const LatticePoint& wanted(size_t point) const { return batch_.points[piece_.batch_points[point]]; }
    pk::GridPoint rounded_in(const Similarity& frame, size_t point) const;
    GridPoints in_fractions(GridPoints coded) const;
    bool is_within_reach(const pk::GridPoint& placed, size_t point) const;

    const Batch& batch_;
    const Piece& piece_;
    uint32_t fraction_bits_;
};

}  // namespace packer
