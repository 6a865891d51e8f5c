// How much work the predictors do for a vertex, and the matcher for a gate. The first model does more than today's.
#pragma once

#include <stdint.h>

namespace pk::surface {

struct Thoroughness {
    // The neighbours of a triangle's tip and of other corners, and those whose edges give the size of the faces there.
    uint32_t tip_neighbours, other_neighbours, edges;
    uint32_t newton_steps;  // for the lengths of their frame

    // Least squares. After each 2^eager_bits samples it skips one more in a row, until it takes one in `sparsest`.
    int32_t eager_bits, sparsest;

    // Matches.
    uint32_t chain_depth;  // the candidates looked at for each key
    int32_t good_score;    // a match with this ends the search before the shapes
    bool thins_mirrors;    // whether, without `patches`, it offers only the gates of unmatched faces, and seeks less
};

}  // namespace pk::surface
