#pragma once

#include "lib/measure/posed_error.h"
#include "lib/mesh/prepare/options.h"

namespace packer {

struct PredictedRounding {
    // The source with the values that plan_meshes rounds it to: the same nodes, meshes, vertices and clips in the same
    // order, less the attributes that are not kept.
    Scene scene;

    // What a PosedMeasure of the two needs.
    std::vector<InstancePair> pairs;
    std::vector<PairedVertices> vertices;
};

// It makes none of the costly searches, so a copy or a mirror image that they find may end at another point within the
// same error.
PredictedRounding predict_rounding(const Scene& source, MeshOptions options);

}  // namespace packer
