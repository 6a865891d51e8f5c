// Writes a script as pk::tiny::ByteSource reads it.
#pragma once

#include "lib/container/stream_writer.h"
#include "lib/mesh/tiny/script.h"

namespace packer::tiny {

void write_bytes(StreamWriter& writer, const Script& script);

}  // namespace packer::tiny
