// How the errors of attributes are divided between the new faces and the rounding of their values.
#pragma once

#include "lib/mesh/prepare/batch.h"
#include "lib/remesh/errors.h"

namespace packer {

struct RemeshPrecision {
    SurfaceErrors of_faces;
    AttributePrecision rounding;
    AttributeLimits of_rounding;  // as the verifier holds it
};

// `rounding` and `limits` are those of the batch as it is. `size` is the scene's.
RemeshPrecision divide_attribute_errors(const Batch& batch, const AttributePrecision& rounding,
                                        const AttributeLimits& limits, const MeshOptions::Fixed& fixed, double size);

}  // namespace packer
