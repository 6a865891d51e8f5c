#pragma once

#include "lib/pack/asset.h"

namespace packer {

// import_file, for a model that is to hold `error`. Neither a cache nor the OBJ beside it states a unit, and
// simulations mostly run in metres, so a metric error takes them to be.
Imported import_within(const Path& path, const ImportOptions& options, const std::optional<Length>& error);

// An asset for each model and recipe, in the order given. A folder gives those in and below it by name, but for
// hidden ones and those that another refers to.
std::vector<Asset> read_inputs(const std::vector<PackInput>& inputs, const Encoding& encoding, PackNotes& notes);

}  // namespace packer
