// The mesh codec of the `min` profile: a traversal of the faces, then the attributes over it.
#pragma once

#include "lib/mesh/outline/batch_plan.h"

namespace packer {

extern const BatchCodec traversal_codec;

}  // namespace packer
