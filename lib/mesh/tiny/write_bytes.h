// Writes a script as pk::tiny::ByteSource reads it.
#pragma once

#include "lib/container/stream_writer.h"
#include "lib/mesh/tiny/script.h"

namespace packer::tiny {

// How a corner's guess is chosen.
enum class Spelling {
    shortest,  // that which leaves the least offsets, for models that were built along the axes
    uniform,   // the parallelogram with three offsets, unless it is a neighbour; for scans
};

void write_bytes(StreamWriter& writer, const Script& script, Spelling spelling);

}  // namespace packer::tiny
