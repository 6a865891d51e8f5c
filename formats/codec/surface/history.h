// What the surfaces of a block learn from each other.
#pragma once

#include "formats/codec/surface/experts.h"
#include "formats/codec/surface/learned_predictor.h"
#include "formats/codec/surface/shelf.h"

namespace pk {

// Starts as zeroed memory.
struct SurfaceHistory {
    // By role, by whether there is a match, by the faces around the gate's end, and by axis.
    surface::LearnedPredictor::Fit
        fits[built<MeshStage::neighbour_fit> ? uint32_t(surface::Neighbourhood::role_count) : 1][2][3][3];
    surface::Experts experts;
    surface::Weights weights;
    surface::Peaks peaks;
    surface::Shelf* shelf;  // null unless the file has MeshStage::repeats
};

}  // namespace pk
