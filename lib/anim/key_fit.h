// The key models' side of the search: it removes, moves and adds keys, and refits the values around each change.
#pragma once

#include "lib/anim/clip_plan.h"
#include "lib/anim/frame_costs.h"

namespace packer::anim {

// What a key at each frame costs more than usual. Keys are cheap where other curves have theirs.
using KeyPrices = std::span<const float>;

// A key at every frame, from `level` on. The last key of a closed curve is as the first.
ModelPlan key_every_frame(Model model, std::span<const double> wanted, int32_t level, bool closed);

enum class KeyMoves { remove, remove_and_shift, all };

// One pass over the keys. `own_shape` is what they give now.
void improve_keys(ModelPlan& curve, std::span<const Steps6> own_shape, bool closed, KeyPrices prices, KeyMoves moves,
                  FrameCosts& costs);

}  // namespace packer::anim
