#pragma once

#include "lib/pack/asset.h"

namespace packer {

// An asset for each model and recipe, in the order given. A folder gives those in and below it by name, but for
// hidden ones and those that another refers to.
std::vector<Asset> read_inputs(const std::vector<PackInput>& inputs, const Encoding& encoding, PackNotes& notes);

}  // namespace packer
