// A batch's surface as a cage and details.
#pragma once

#include "formats/codec/subdivision/subdivision.h"
#include "lib/container/writer.h"
#include "lib/mesh/prepare/batch.h"

namespace packer {

using pk::subdivision::Detail;
using pk::subdivision::Level;
using pk::subdivision::Scheme;

// Levels are numbered as if the cage were decoded in the order that it has here.
struct Subdivision {
    Batch cage;  // without attributes, and with a vertex for each point. No two corners have the same edge
    pk::subdivision::Header header = {};
    std::vector<std::vector<Detail>> details;  // for each level
    std::vector<uint32_t> vertices;            // for each corner of the last level, the batch's vertex
    std::vector<uint8_t> diagonals;            // for each of its faces, if the header says so
};

// Faces over numbered points.
struct Polygons {
    uint32_t point_count = 0;
    std::vector<uint32_t> face_sizes, corners;
};

// The faces of a cage and of its levels, with room for their points.
class Levels {
public:
    Levels(const Polygons& cage, Scheme scheme, uint32_t count);

    const Level& operator[](size_t level) const { return levels_[level]; }  // 0 is the cage
    const Level& last() const { return levels_.back(); }
    uint32_t count() const { return uint32_t(levels_.size() - 1); }

    // Sets the points of a level from those of the one before, as the decoder does.
    void smooth(size_t level, Scheme scheme);
    void add_details(size_t level, std::span<Detail> details, uint32_t step);

    // A term of the sums that make a level's points.
    struct Term {
        uint32_t to, from;
        double weight;
    };

    // `from` is a vertex of the level before.
    std::vector<Term> terms(size_t level, Scheme scheme);

private:
    Writer memory_{pk::all_stages};
    std::vector<Level> levels_;
};

Polygons polygons_of(const Batch& cage);

// A cage whose points have one step, and are as near to `places` as that allows.
Batch make_cage(const Polygons& polygons, std::span<const Vec3> places, uint32_t step);

// The most bits of fractions that the points of a cage have room for.
uint32_t fraction_bits_of(const Batch& cage);

// Two orders of one level's corners give two orders of the next level's. Each list has, for each corner in the first
// order, its place in the second.
std::vector<uint32_t> refine_order(std::span<const uint32_t> order, Scheme scheme);

}  // namespace packer
