// Divides a surface into a part, the copies of that part, and the rest; and then the part and the rest likewise.
#pragma once

#include <unordered_map>

#include "lib/mesh/tiny/symmetries.h"

namespace packer::tiny {

// Faces that follow each other in the walk: either spelled out, in any order, or a copy of earlier ones.
struct Run {
    std::vector<uint32_t> faces;
    uint32_t distance = 0;                          // in faces; 0 if they are spelled out
    Copy copy = {};                                 // without its distance
    std::unordered_map<uint32_t, uint32_t> images;  // of the faces that it copies
};

// In sixteenths of what a face costs to spell out.
struct CopyPrices {
    static constexpr int face = 16;

    int copy;   // for each
    int patch;  // for each group of its faces that touch
    int edge;   // for each edge around such a group
};

std::vector<Run> plan_runs(const PlacedFaces& faces, const Symmetries& symmetries, const CopyPrices& prices);

// Without any copy.
std::vector<Run> plan_one_run(const PlacedFaces& faces);

}  // namespace packer::tiny
