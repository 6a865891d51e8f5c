#pragma once

#include "lib/mesh/fast/script.h"

namespace packer::fast {

struct SmoothEffort {
    uint32_t training_rounds;
    size_t most_samples;  // of the vertices that each round learns from
};

// Writes the header, and what pk::fast::read_smooth reads.
void write_smooth(Recording& out, const Script& script, bool has_mirror_image, const SmoothEffort& effort);

}  // namespace packer::fast
