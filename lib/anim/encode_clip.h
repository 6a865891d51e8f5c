#pragma once

#include "lib/anim/search.h"
#include "lib/measure/clip_error.h"

namespace packer::anim {

// A result passes with this share of the limits, which leaves room for players that round otherwise.
constexpr double passing_share = 0.999;

// Finishes a clip from its first draft, with finer steps if it must, so that it keeps the limits on `stored_scene`: in
// the runtime's sampler, and unpacked. Returns null if floats cannot hold them.
std::shared_ptr<const ClipPlan> encode_clip(const Job& job, const pk_scene& stored_scene, size_t clip, Draft draft,
                                            const EarlierClips& earlier);

// The error that is left when a clip's curves have all the bits of floats.
ClipError least_error(const Job& job, const pk_scene& stored_scene, size_t clip);

}  // namespace packer::anim
