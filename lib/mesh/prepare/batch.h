// A batch is what the file codes in one go: neighbouring primitives of a mesh that have the same attributes.
#pragma once

#include "lib/mesh/prepare/lattice.h"

namespace packer {

struct Batch {
    uint32_t shape = 0;
    uint32_t primitive_count = 1;  // in the file
    bool is_list = false;          // whether it takes the simple coding
    bool keeps_order = false;

    // All their stored vertices and faces. With several primitives, the last attribute says which each vertex is in.
    Primitive whole;

    std::vector<LatticePoint> points;
    std::vector<uint32_t> point_of_vertex;
    std::vector<uint32_t> family_points;  // for each point, its number in the family
    std::vector<bool> pinned;             // for each point, whether another batch has it too, or this one again
    std::vector<bool> leads;              // empty, or for each point whether others were made as copies of its piece

    // For each primitive of the source that is in it.
    struct Source {
        uint32_t first_vertex;
        PrimitiveTraits traits;
    };
    std::vector<Source> sources;

    // Sets `points` to those of another lattice of its family.
    void take_points(const Lattice& lattice);

    size_t source_of(uint32_t vertex) const;
    uint32_t primitive_of(uint32_t vertex) const {
        return primitive_count > 1 ? uint32_t(whole.attributes.back().values[vertex]) : 0;
    }
};

// Whether its points may end between those of the grid. Morph offsets are counted from the rounded position.
bool may_leave_grid(const Batch& batch, const Lattice& lattice);

struct Batching {
    bool keeps_order = false;
    bool shares_surfaces = true;
};

// In the order of the family's members.
std::vector<Batch> gather_batches(const Family& family, const Shapes& shapes, const Lattice& lattice,
                                  const Batching& batching);

}  // namespace packer
