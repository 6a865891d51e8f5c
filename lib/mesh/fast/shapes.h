// The faces of a script as shapes in space: finds earlier ones of the same shape, and compares a face with a copy.
#pragma once

#include <array>
#include <glm/vec3.hpp>
#include <unordered_map>

#include "formats/codec/fast/crafted_front.h"
#include "lib/mesh/fast/script.h"

namespace packer::fast {

// An earlier face, by the edge that stands for a face's first.
struct Likeness {
    uint32_t edge;
    bool mirrors;
};

// The ways in which a copy takes its corners 1, 2 and 3: from corners 0, 1 and 0. A triangle's third is its second's.
using Ways = std::array<Ints, 3>;

class FaceShapes {
public:
    explicit FaceShapes(const pk::Surface& surface);

    uint32_t face_of(uint32_t corner) const { return corners_[corner].face; }
    uint32_t place_of(uint32_t corner) const { return corners_[corner].place; }  // as in Trail

    // As Copy::corners. The edge is a triangle's or a quad's.
    const int8_t* corners_of(const Likeness& likeness) const {
        return corners_of_copies[place_of(likeness.edge)][likeness.mirrors];
    }

    Ways ways_of(const Likeness& likeness) const {
        const int8_t* const offsets = corners_of(likeness);
        const auto point = [&](int i) { return load(corners_[likeness.edge + uint32_t(offsets[i])].point.axis); };
        return {point(1) - point(0), point(2) - point(1), point(3) - point(0)};
    }

    // Up to `most` triangles or quads before this one whose sides and diagonals are as long, the latest first.
    void find_alike(uint32_t face, uint32_t most, std::vector<Likeness>& found);

private:
    struct Corner {
        Point point;
        float side, diagonal;  // the lengths to the next corner, and to the one after it
        uint32_t face, place;
        uint32_t older;  // the corner before it with the same key
    };

    bool is_alike(uint32_t first, const Likeness& likeness) const;
    uint32_t& latest_with(int32_t side_cell, int32_t next_side_cell, bool is_quad);

    const pk::Surface& surface_;
    std::vector<Corner> corners_;
    std::vector<uint32_t> latest_;  // a hash table, by the lengths of a corner's side and the next
    uint32_t listed_ = 0;           // the corners before this are in it
};

}  // namespace packer::fast
