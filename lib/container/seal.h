#pragma once

#include "lib/decode/loaded_file.h"

namespace packer {

// Loads a file block by block, and fills in the memory that each needed, and then the checksum.
LoadedFile seal(Bytes file);

}  // namespace packer
