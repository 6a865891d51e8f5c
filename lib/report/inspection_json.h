#pragma once

#include <nlohmann/json.hpp>

#include "lib/decode/byte_shares.h"

namespace packer {

// What `inspect --json` prints, with `depth` levels of the tree.
nlohmann::ordered_json inspection_json(const Inspection& inspection, int depth);

}  // namespace packer
