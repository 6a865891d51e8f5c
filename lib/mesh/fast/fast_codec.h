// The mesh codec of the `fast` profile. pk::fast::BatchReader reads what it writes.
#pragma once

#include "lib/mesh/outline/batch_plan.h"

namespace packer {

extern const BatchCodec fast_codec;

namespace fast {

struct Event;

// All the symbols of a batch that fast_codec planned.
std::vector<Event> events_of(const BatchPlan& plan);

}  // namespace fast
}  // namespace packer
