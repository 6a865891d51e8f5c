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
    std::vector<uint32_t> corners;  // likewise; none if only the points agree, and not the faces or the seams

    bool keeps_faces() const { return !corners.empty(); }
};

// Tests originals against one copy. It points to its arguments.
class CopyMatcher {
public:
    // `corner_keys` are the batch's, and equal where corners have equal attributes; empty if there are no attributes.
    // A copy may have no seam where its original has none, as it takes over the original's quads.
    CopyMatcher(const Piece& copy, std::span<const uint32_t> corner_keys);

    std::optional<Congruence> match_under(const Piece& original, const Similarity& motion) const;

    // Under a motion that it finds, and one that keeps the faces if it can.
    std::optional<Congruence> find_match(const Piece& original) const;

private:
    enum class Likeness { points, faces };

    bool may_pair(const Piece& original, uint32_t point, uint32_t copied, Likeness likeness) const {
        return likeness == Likeness::points || original.marks[point] == copy_.marks[copied];
    }
    std::optional<std::vector<uint32_t>> match_points(const Piece& original, const Similarity& motion,
                                                      Likeness likeness) const;
    bool seams_agree(const Piece& original, std::span<const uint32_t> corners) const;
    std::vector<Similarity> candidate_motions(const Piece& original, Likeness likeness) const;
    std::optional<Congruence> find_same_faces(const Piece& original) const;
    std::optional<Congruence> find_same_points(const Piece& original) const;

    const Piece& copy_;
    std::span<const uint32_t> corner_keys_;
    double tolerance_;
    std::vector<std::pair<double, uint32_t>> sweep_;  // the points, sorted along a skew direction
};

}  // namespace packer
