#pragma once

#include "formats/codec/attributes/layer.h"
#include "lib/container/recording.h"

namespace packer::fast {

// Writes what pk::fast::read_value_rows or read_skin_rows reads.
void write_value_rows(Recording& out, const pk::attributes::Corners& corners, const pk::attributes::Layer& layer);

}  // namespace packer::fast
