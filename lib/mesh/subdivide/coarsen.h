// Undoes the splitting of faces that one level of subdivision does. After Taubin, "Detecting and reconstructing
// subdivision connectivity".
#pragma once

#include "lib/mesh/subdivide/subdivision.h"

namespace packer {

struct Coarser {
    Polygons polygons;
    std::vector<uint32_t> order;  // for each corner that splitting them makes, the corner of the finer ones
};

// Every way in which connected polygons may have been made: there are up to four. Triangles are taken for Loop's
// scheme, and quads for that of Catmull and Clark.
std::vector<Coarser> find_coarser(const Polygons& fine);

}  // namespace packer
