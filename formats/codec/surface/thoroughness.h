// How much work the predictors do for a vertex, and the matcher for a gate. The first model does more than today's.
#pragma once

#include <stdint.h>

namespace pk::surface {

struct Thoroughness {
    // The neighbours of a triangle's tip and of other corners, and those whose edges give the size of the faces there.
    uint32_t tip_neighbours, other_neighbours, edges;
    uint32_t newton_steps;  // for the lengths of their frame

    // Least squares. After each 2^eager_bits samples it skips one more in a row, until it takes one in `sparsest`.
    uint32_t flat_neighbours;  // that predict the place in the plane
    int32_t eager_bits, sparsest;

    // Matches.
    uint32_t chain_depth;   // the candidates looked at for each key
    uint32_t enough_pairs;  // a match with this many, and no mismatch, ends the search
    int32_t good_score;     // one with this ends it before the shapes
    bool thins_mirrors;     // whether, without `patches`, it offers only the gates of unmatched faces, and seeks less
};

}  // namespace pk::surface
