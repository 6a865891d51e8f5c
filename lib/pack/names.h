// The names by which a program finds the items of several inputs.
#pragma once

#include "lib/pack/asset.h"

namespace packer {

// Gives a file's only clip or mesh the manifest's `name`, or among several files its file's, unless its own is telling.
void name_lone_items(std::vector<Asset>& assets);

// For each asset its file's name without the extension, and with as many folders as tell it from the others. It is
// empty for one that drops its names. There are none for a single asset.
std::vector<std::string> name_inputs(const std::vector<Asset>& assets);

}  // namespace packer
