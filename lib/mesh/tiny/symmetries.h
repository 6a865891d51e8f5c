// Finds the symmetries of the grid that take many faces of a surface exactly to others.
#pragma once

#include "lib/mesh/tiny/placed_faces.h"

namespace packer::tiny {

struct Symmetries {
    struct Image {
        uint32_t motion, face;
    };

    std::vector<Copy> motions;               // without their distances
    std::vector<std::vector<Image>> images;  // of each face
};

// Each motion has at least `fewest` images. Among very many like faces, it finds only the commonest.
Symmetries find_symmetries(const PlacedFaces& faces, uint32_t fewest, bool may_mirror);

}  // namespace packer::tiny
