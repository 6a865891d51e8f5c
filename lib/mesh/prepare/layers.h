// Faces that lie just in front of others: a decal on a wall, or the two sides of a thin sheet. Rounding must not bring
// them together, or they flicker or vanish.
#pragma once

#include "lib/mesh/prepare/family.h"

namespace packer {

struct FamilyErrors {
    const Family* family;
    std::span<double> errors;  // for each of its points
    double least;              // that any may be given
};

// Lowers the errors at the corners of such faces until half of each gap is sure to stay, at rest.
void keep_layers_apart(const Selection& selection, const Shapes& shapes, std::span<const FamilyErrors> families);

}  // namespace packer
