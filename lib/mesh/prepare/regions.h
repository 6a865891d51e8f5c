// Splits a family by connectivity, and further where its vertices are much denser or sparser than elsewhere.
#pragma once

#include "lib/mesh/prepare/family.h"

namespace packer {

// Lengths are in the meshes' own space.
struct Region {
    double median_edge = 0;  // 0 if no edge has a length
    double size = 0;         // the longest side of the whole component
};

struct Regions {
    std::vector<Region> list;
    std::vector<uint32_t> of_point;
};

Regions find_regions(const Family& family);

}  // namespace packer
