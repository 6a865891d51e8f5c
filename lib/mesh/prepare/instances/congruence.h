// Whether one piece is a moved, turned, mirrored or shrunk copy of another, whatever the order of their faces.
#pragma once

#include <optional>

#include "lib/mesh/prepare/instances/pieces.h"
#include "lib/mesh/prepare/instances/similarity.h"

namespace packer {

// How far from a point of the original, in the copy's steps, the copy's point may be.
constexpr double congruence_tolerance = 0.2;

struct Congruence {
    Similarity motion;
    std::vector<uint32_t> points;   // for each point of the original, that of the copy
    std::vector<uint32_t> corners;  // likewise
};

// Tests originals against one copy. It points to its arguments.
class CopyMatcher {
public:
    // `corner_keys` are the batch's, and equal where corners have equal attributes; empty if there are no attributes.
    // A copy may have no seam where its original has none, as it takes over the original's quads.
    CopyMatcher(const Piece& copy, std::span<const uint32_t> corner_keys);

    std::optional<Congruence> match_under(const Piece& original, const Similarity& motion) const;
    std::optional<Congruence> find_match(const Piece& original) const;

private:
    std::optional<std::vector<uint32_t>> match_points(const Piece& original, const Similarity& motion) const;
    bool seams_agree(const Piece& original, std::span<const uint32_t> corners) const;
    std::vector<Similarity> candidate_motions(const Piece& original) const;

    const Piece& copy_;
    std::span<const uint32_t> corner_keys_;
    double tolerance_;
    std::vector<std::pair<double, uint32_t>> sweep_;  // the points, sorted along a skew direction
};

}  // namespace packer
