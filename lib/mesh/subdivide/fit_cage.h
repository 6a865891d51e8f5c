// Fits a cage and its details to a surface, with as few bits as keep both within a distance of each other.
#pragma once

#include <optional>

#include "lib/mesh/subdivide/subdivision.h"
#include "lib/scene/linked_triangles.h"

namespace packer {

struct CageProblem {
    const LinkedTriangles& source;  // in cells of the cage's grid
    double reach;                   // likewise
    Polygons cage;                  // triangles near the source, with their points at `places`
    std::vector<Vec3> places;
    uint32_t levels;
    std::array<std::optional<double>, 3> mirrors;  // for each axis, where a plane mirrors the cage
    double most_bits;                              // for the details; it gives up on more
};

struct FittedCage {
    Subdivision subdivision;  // its `vertices` are the points of `surface`
    LinkedTriangles surface;
};

std::optional<FittedCage> fit_cage(const CageProblem& problem);

}  // namespace packer
