// Other ways to store clips, each really decoded. They keep the source's keys, but for channels that never change.
//
// Their bytes hold key times and values only: the skeleton and the list of channels come for free.
#pragma once

#include "lib/measure/clip_limits.h"

namespace packer {

struct CodedClips {
    size_t bytes = 0;
    double decode_seconds = 0;  // to keys of floats
    std::vector<Clip> decoded;
};

CodedClips raw_clips(const Scene& scene, const ClipLimits& limits);   // every key as floats
CodedClips zstd_clips(const Scene& scene, const ClipLimits& limits);  // those through zstd

// These two give each clip the fewest bits that keep it within the limits, and end with zstd.
CodedClips delta_clips(const Scene& scene, const ClipLimits& limits);    // differences of rounded keys, in byte planes
CodedClips meshopt_clips(const Scene& scene, const ClipLimits& limits);  // its filters and vertex codec

}  // namespace packer
