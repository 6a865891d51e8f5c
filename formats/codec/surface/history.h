// What the surfaces of a block learn from each other.
#pragma once

#include "formats/codec/surface/coordinate.h"
#include "formats/codec/surface/experts.h"
#include "formats/codec/surface/learned_predictor.h"
#include "formats/codec/surface/shelf.h"

namespace pk {

// Starts as zeroed memory.
struct SurfaceHistory {
    static constexpr bool is_first_model = false;
    static constexpr surface::Thoroughness thoroughness = {.tip_neighbours = 8,
                                                           .other_neighbours = 14,
                                                           .edges = 6,
                                                           .newton_steps = 1,
                                                           .eager_bits = 8,
                                                           .sparsest = 32,
                                                           .chain_depth = 16,
                                                           .good_score = 45,
                                                           .thins_mirrors = true};
    static constexpr Allowance shelf_allowance = {1 << 9, 3, 1 << 16};
    using Sum = surface::Sum;

    surface::LearnedPredictor::Fits* fits;  // null until a surface has MeshStage::neighbour_fit
    surface::Experts experts;
    surface::SurfaceWeights weights;
    surface::StepBiases step_biases;
    surface::Peaks peaks;
    surface::Shelf* shelf;  // null unless the file has MeshStage::repeats

    surface::StepBiases& step_model() { return step_biases; }
    static SurfaceHistory*& of(BlockState& block) { return block.surface_history; }
};

}  // namespace pk
