// Chooses the weights of each point's neighbours.
#pragma once

#include "lib/cache/cache_plan.h"

namespace packer {

// In 64ths. Finer changes take more bits than they save.
constexpr uint32_t weight_step = 8;

// What the weights are to do: in each field, make a point's `wanted` vector of the `offered` ones of its neighbours.
struct WeightLesson {
    Fields offered, wanted;
    std::vector<float> importance;  // likewise for each point of each field; 0 leaves it out
    double repeats = 1;             // how many of the cache's fields each stands for
    bool remembers = false;         // whether a point that is its own neighbour offers the field before, or nothing
};

// Sets the plan's neighbours, its diagonal share, and its weight step to `step`. A weight is changed where that saves
// more bits than it takes.
void fit_weights(const CachePoints& points, const WeightLesson& lesson, uint32_t step, CachePlan& plan);

// For least squares, so that calm places count as much as wild ones. `misses` are by how much predictions were off.
std::vector<float> importance_of(const Fields& misses);

}  // namespace packer
