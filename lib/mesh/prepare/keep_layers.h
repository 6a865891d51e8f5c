#pragma once

#include "lib/mesh/prepare/family.h"

namespace packer {

struct FamilyErrors {
    const Family* family;
    std::span<double> errors;  // for each of its points
    double least;              // that any may be given
};

// Lowers the errors around faces that lie just in front of others, until a third of each gap is sure to stay.
void keep_layers_apart(const Selection& selection, const Shapes& shapes, std::span<const FamilyErrors> families);

}  // namespace packer
