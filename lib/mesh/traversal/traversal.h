// The mesh codec of the `min` and `raw` profiles: a traversal of the faces, then the attributes over it.
#pragma once

#include "lib/mesh/outline/batch_plan.h"

namespace packer {

extern const BatchCodec traversal_codec;

}  // namespace packer
