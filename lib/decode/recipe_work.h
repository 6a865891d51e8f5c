// The work of loading a file's recipes, in the unit of pk::Work.
#pragma once

#include "packer.h"

namespace packer {

// Reads the recipes without running them, so it is quick even where they are endless.
size_t loading_work_of(pk_file file, const pk_memory& memory);

// Throws an Error if that is past PK_MAX_RECIPE_STEPS.
void require_finite_work(size_t loading_work);

}  // namespace packer
