// Runs a program with the runtime's own operators, to learn what only running it can tell.
#pragma once

#include "lib/recipe/link.h"

namespace packer::recipe {

// The vertices at one `skin` command, with a weight for each joint.
struct Reskinning {
    Place place;
    std::vector<Vec3> positions;
    std::vector<float> weights_before, weights_after;
};

struct Rehearsal {
    Mesh mesh;                            // its colours may lack their occlusion
    std::vector<Reskinning> reskinnings;  // only where the seeds have their own weights
    std::vector<std::string> scatters;    // how each was fitted
    std::vector<std::string> warnings;
};

// Fails at the step that passes a limit. It runs none. `loading_steps` has those of the programs that are loaded before
// this one, and grows by its own.
void check_limits(Linked& linked, const Scene& scene, double step_limit, double& loading_steps);

// Fills in the edge counts of extrusions and welds, the offsets of variants, and the sites of scatters. It checks the
// limits again as each count becomes known.
Rehearsal rehearse(Linked& linked, const Scene& scene, double step_limit);

}  // namespace packer::recipe
