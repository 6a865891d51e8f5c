// How many frames and keys a recipe's motion may become, and what drawing its textures costs.
#pragma once

#include "formats/extras/glb/document/arena.h"
#include "formats/extras/recipe/loaded.h"
#include "formats/extras/recipe/plan.h"

namespace pk::glb {

constexpr double frame_rate = 24, camera_rate = 60;
constexpr uint32_t most_recipe_targets = 240, most_keys = 1 << 20;
constexpr uint32_t most_halvings = 8;  // of a frame of an `animate`: 6,144 keys a second
constexpr uint32_t trial_frames = 8;   // that tell what all its frames will cost

constexpr double steps_to_store = 32;  // for a pixel or a number

inline double drawing_steps(const pk_recipe& texture) {
    const recipe::Cost cost =
        recipe::texture_cost(*static_cast<const recipe::Loaded&>(texture).ending, texture.width, texture.height);
    return greatest<double>(cost.steps, cost.pixels * steps_to_store);
}

inline uint32_t most_targets(const pk_recipe& recipe) {
    constexpr uint32_t most_vertices = 1 << 23;  // over all targets together
    return clamped(most_vertices / (recipe.vertex_count + 1), 2u, most_recipe_targets);
}

// Both ends, and even steps between.
struct EvenTimes {
    double start, length;
    uint32_t steps;

    // `rate` steps a second, but at least one and at most `most_steps`.
    EvenTimes(double from, double to, double rate, uint32_t most_steps)
        : start(from),
          length(greatest(0.0, to - from)),
          steps(uint32_t(int32_t(clamped(length * rate + 0.5, 1.0, double(greatest(most_steps, 1u)))))) {}
    EvenTimes() : EvenTimes(0, 0, 0, 0) {}

    uint32_t count() const { return steps + 1; }
    double at(double step) const { return start + length * (step / steps); }
};

inline EvenTimes camera_times(const pk_recipe& camera) { return {0, camera.duration, camera_rate, most_keys}; }

inline EvenTimes frame_times(const pk_recipe& animated) {
    return {0, least<double>(animated.duration, most_keys / frame_rate), frame_rate, most_keys};
}

inline uint32_t most_key_times(const pk_recipe& animated) {
    return (least(greatest(frame_times(animated).steps, trial_frames), most_keys >> most_halvings) + 2)
           << most_halvings;
}

// Of all keys of an `animate` together.
inline uint32_t most_weights(const pk_recipe& animated) {
    constexpr uint32_t per_frame = 4096;
    return clamped(frame_times(animated).steps, 256u, 4096u) * per_frame;
}

}  // namespace pk::glb
