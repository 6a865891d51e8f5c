// What the first model's surfaces of a block learn from each other.
#pragma once

#include "formats/codec/first_model/coordinate.h"
#include "formats/codec/first_model/experts.h"
#include "formats/codec/first_model/quadric.h"
#include "formats/codec/surface/learned_predictor.h"
#include "formats/codec/surface/shelf.h"

namespace pk::first_model {

// Starts as zeroed memory.
struct SurfaceHistory {
    static constexpr bool is_first_model = true;
    static constexpr surface::Thoroughness thoroughness = {.tip_neighbours = 12,
                                                           .other_neighbours = 16,
                                                           .edges = 10,
                                                           .newton_steps = 2,
                                                           .eager_bits = 9,
                                                           .sparsest = 5,
                                                           .chain_depth = 24,
                                                           .good_score = INT32_MAX,
                                                           .thins_mirrors = false};
    static constexpr auto height_at = quadric_height;
    static constexpr Allowance shelf_allowance = {1 << 16, 0, 1 << 16};
    using Sum = first_model::Sum;

    surface::LearnedPredictor::Fits* fits;
    Experts experts;
    Weights weights;
    Peaks peaks;
    surface::Shelf* shelf;

    Weights& step_model() { return weights; }
    static SurfaceHistory*& of(BlockState& block) { return block.first_surface_history; }
};

}  // namespace pk::first_model
