// What the search wants, and the prices that follow from it. Constants here and in the search were tuned on eight baked
// characters, an MD2 model, a flag and two sets of blend shapes.
#pragma once

#include "lib/reduce/bones/find_skin.h"
#include "lib/reduce/bones/fit_points.h"

namespace packer::bones {

// A request, in the units of paths that are about 1 across.
struct Goal : SkinRequest {
    double most_tension = 0;  // see LinkRules
    double final_error = 0;   // less than `error` in the first stages of the search

    // The search stops at this miss, which leaves most of the error for coding the skin.
    double aim() const {
        constexpr double share = 0.35;
        return share * error;
    }
};

// What a link must gain and how taut the skin is at each point, given how near the skinning is by now.
SkinRules link_rules(const Target& target, const Goal& goal, const Skinning& skinning);

// Lower is better. A few large misses count for more than in the sum of squares, and each joint has a price.
double score_of(const Target& target, const Goal& goal, const Skinning& skinning);

// What it would cost if all points always missed by this much.
double cost_of_miss(const Target& target, double miss);

}  // namespace packer::bones
