// Finds the pieces of a batch that are copies of others, or that are cheaper in a frame of their own.
#pragma once

#include "formats/codec/mesh/grid_transform.h"
#include "lib/container/item.h"
#include "lib/mesh/prepare/instances/pieces.h"

namespace packer {

struct Instancing {
    struct Target {
        uint32_t piece;
        uint32_t original;              // the piece that it copies; itself if it is moved
        std::vector<uint32_t> corners;  // of a copy: for each corner of the original, the batch's corner
    };
    struct Action {
        bool copies;
        pk::GridTransform motion;
        std::vector<Target> targets;
    };

    std::vector<Piece> pieces;
    uint32_t fraction_bits = 0;
    std::vector<Action> actions;        // the moves, then the copies, each after its original
    std::vector<pk::GridPoint> coded;   // for each point of the batch, where it is before any move
    std::vector<pk::GridPoint> placed;  // where it ends, in fractions of a cell
};

// Every point ends within its reach. There are no actions if none is likely to pay. `corner_keys` are as CopyMatcher
// takes them.
Instancing find_instances(const Batch& batch, std::span<const uint32_t> corner_keys, Profile profile);

}  // namespace packer
