// The search for the joints, which sees only a sample of the points and frames.
#pragma once

#include "lib/reduce/bones/find_skin.h"
#include "lib/reduce/bones/fit_points.h"

namespace packer::bones {

// A request, in the units of paths that are about 1 across.
struct Goal : SkinRequest {
    double most_tension = 0;  // see LinkRules

    // The search stops here, which leaves most of the error for coding the skin.
    double aim() const { return 0.25 * error; }
};

// What a link must gain and how taut the skin is, given how near the skinning is by now.
LinkRules link_rules(const Target& target, const Goal& goal, const Skinning& skinning);

// One joint for all points.
Skinning single_joint(const Paths& paths);

// Splits joints until they are near enough or as many as allowed. Returns false if it gives up.
bool grow_joints(const Target& target, const Goal& goal, Skinning& skinning);

// Adds some joints and prunes others, and keeps that if it pays. Each `attempt` cuts in other places.
void exchange_joints(const Target& target, const Goal& goal, size_t attempt, Skinning& skinning);

// Removes joints for as long as the others come to make up for them.
void shed_joints(const Target& target, const Goal& goal, Skinning& skinning);

// Lower is better. A few large misses count for more than in the sum of squares, and each joint has a price.
double score_of(const Target& target, const Goal& goal, const Skinning& skinning);

}  // namespace packer::bones
