// What the codec of attributes leaves for the mesh: the corners of a surface, gathered into a GPU's vertices.
#pragma once

#include <stdint.h>

#include "packer.h"

namespace pk {

// Corners share a vertex where they share a point and no seam parts them. A surface without seams keeps its vertices.
struct Vertices {
    uint32_t count;
    const uint32_t* of_corners;  // for each corner of the surface; in scratch memory
    const uint32_t* points;      // for each vertex, that of the surface; likewise, or null if it has the same number
    pk_attribute* attributes;    // kept. The first is left empty, for the positions
    uint32_t attribute_count;

    uint32_t point_of(uint32_t vertex) const { return points ? points[vertex] : vertex; }
};

}  // namespace pk
