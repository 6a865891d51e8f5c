#pragma once

#include "lib/mesh/fast/script.h"

namespace packer::fast {

// How hard to look for a face's source.
struct CraftedEffort {
    uint32_t most_candidates;  // earlier faces of its shape
    uint32_t most_followed;    // faces over which a source is followed, to judge it
};

// Writes the header, and what pk::fast::read_crafted reads. Gives the script's surface its matches.
void write_crafted(Recording& out, Script& script, bool has_mirror_image, const CraftedEffort& effort);

}  // namespace packer::fast
