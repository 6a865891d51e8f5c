// How far a file's vertices are from a source's as its clips play, whatever moves them: geometry caches, joints or
// morph targets. The file need not move them by the same means as the source.
#pragma once

#include "lib/decode/loaded_file.h"
#include "lib/measure/clip_error.h"
#include "lib/measure/mesh_error.h"

namespace packer {

struct PlayedError {
    Deviation distance;
    size_t clip = 0;  // of the source, where the worst is
    double time = 0;
    std::vector<std::vector<ErrorAtTime>> over_time;  // for each clip of the source
};

// A clip with a cache is measured at its frames, and any other at and between its keys. Each vertex of the source is
// paired with the one that follows it best, of those that are near it at rest. `decoded` is the unpacked `file`, and
// `clips` has its clip for each of the source's.
PlayedError measure_played(const Scene& source, const LoadedFile& file, const Scene& decoded,
                           const std::vector<size_t>& clips);

}  // namespace packer
