#pragma once

#include "lib/base/bytes.h"

namespace packer {

// Fills in the memory that each block of a file needs, which it finds by loading the block, and then the checksum.
void seal(Bytes& file);

void update_checksum(Bytes& file);

}  // namespace packer
