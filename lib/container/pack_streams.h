#pragma once

#include "lib/container/stream_writer.h"

namespace packer {

// The `fast` payload of a block that is to need no zstd. Streams are packed where that pays for the time.
Bytes pack_streams(const StreamWriter& writer);

}  // namespace packer
