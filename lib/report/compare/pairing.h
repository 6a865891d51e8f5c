// Which pieces of a decoded file are a source's. The file may hold other assets too, and may have lost its names.
#pragma once

#include "lib/measure/posed_error.h"

namespace packer {

// Each instance of the source that has faces, with one of the file's: in order if there are as many, and otherwise by
// name and place. Nothing if the file has too few, as after flattening.
std::optional<std::vector<InstancePair>> pair_instances(const Scene& source, const Scene& decoded);

// For each clip of the source, the file's clip of that name, or if names do not tell, the one in its place. Throws an
// Error that names a clip that the file lacks.
std::vector<size_t> pair_clips(const Scene& source, const Scene& decoded);

}  // namespace packer
