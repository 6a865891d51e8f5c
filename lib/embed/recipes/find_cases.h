#pragma once

#include <cstdint>

#include "formats/extras/recipe/machine.h"

namespace packer {

// A bit for each pk::recipe::Case that a recipe meets, in its load or in any later call, beside those that its
// operators note themselves.
uint32_t find_cases(const pk::recipe::Outcome& outcome);

}  // namespace packer
