// Cloth and leaves are often stored twice, once for each side.
#pragma once

#include "lib/remesh/sheet.h"

namespace packer {

// If each face has one other with its points in reverse, keeps the earlier of each pair. Each replica is then followed
// by one for its back.
void fold_back_faces(SheetSource& source);

}  // namespace packer
