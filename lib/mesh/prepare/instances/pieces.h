// The connected pieces of a batch that are free to be moved or copied.
#pragma once

#include <span>
#include <vector>

#include "lib/mesh/prepare/batch.h"

namespace packer {

// Its points and corners are in the order of the source. Lengths are in cells.
struct Piece {
    std::vector<Vec3> points;
    std::vector<uint32_t> batch_points;
    std::vector<uint64_t> marks;  // for each point, a hash of how many faces it and its neighbours have
    std::vector<uint32_t> face_starts = {0};
    std::vector<uint32_t> vertices;  // for each corner, its point
    std::vector<uint32_t> batch_corners;

    uint32_t step = 1;  // the median of its points'
    bool has_one_step = true;
    double reach = 0;    // the least of any of its points
    bool leads = false;  // as in Batch
    PrimitiveTraits traits;

    Vec3 centre{0};     // the mean of the points
    Mat3 spread{0};     // their covariance
    double radius = 0;  // their root mean square distance from it
    double form = 0;    // a number of its points that moving, mirroring and scaling leave alone

    size_t face_count() const { return face_starts.size() - 1; }
};

// Leaves out those that share a point with another batch, or are a single face.
std::vector<Piece> find_pieces(const Batch& batch);

}  // namespace packer
