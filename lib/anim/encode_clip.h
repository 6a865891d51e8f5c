#pragma once

#include "lib/anim/search.h"

namespace packer::anim {

// Finishes a clip from its first draft, with finer steps if it must, so that the runtime's sampler keeps the limits on
// `stored_scene`. Throws an Error if no steps do.
std::shared_ptr<const ClipPlan> encode_clip(const Job& job, const pk_scene& stored_scene, size_t clip, Draft draft,
                                            const EarlierClips& earlier);

}  // namespace packer::anim
