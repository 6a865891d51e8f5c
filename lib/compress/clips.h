// A clip in as few keys and bits as add little to its error in world space.
#pragma once

#include "lib/compress/buffer_writer.h"
#include "lib/compress/clip_errors.h"
#include "lib/compress/tracks.h"

namespace packer::compress {

// For each channel of the clip, its track; nothing for one that stays as it is. The steps already say how much each
// track matters, so all get one multiple of theirs: the largest that moves no probe by over `share` of its error.
using QuantisedClip = std::vector<std::optional<QuantisedTrack>>;
QuantisedClip quantise_clip(const Scene& scene, size_t clip, const ClipSteps& steps, const ClipErrors& errors,
                            double share);

// Gives the clip's JSON its new samplers.
void write_clip(const QuantisedClip& clip, const Glb& source, Json& json, BufferWriter& writer);

}  // namespace packer::compress
