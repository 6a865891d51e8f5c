// Writes a script as pk::tiny::ModelSource reads it.
#pragma once

#include "lib/container/stream_writer.h"
#include "lib/mesh/tiny/script.h"

namespace packer::tiny {

// Only the first surface of a block says how many slots the model has.
void write_model(StreamWriter& writer, const Script& script, uint32_t slot_count);

}  // namespace packer::tiny
