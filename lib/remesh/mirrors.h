// A symmetric mesh is simplified as one half, which stands for both. That keeps it symmetric, and so cheap to code.
#pragma once

#include "lib/remesh/sheet.h"

namespace packer {

struct MirrorRules {
    double tolerance;         // how far the two halves may be from each other; points lose that much of their reach
    double step = 0;          // above 0, a plane must be at a multiple of this
    bool may_rejoin = false;  // whether the halves may split a quad along different diagonals
};

// Halves the source at each plane across an axis that mirrors it and cuts no face. Each such plane moves to 0.
void halve_at_mirrors(SheetSource& source, const MirrorRules& rules);

}  // namespace packer
