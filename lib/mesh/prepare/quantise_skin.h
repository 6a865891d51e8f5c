#pragma once

#include <vector>

#include "lib/mesh/prepare/quantise.h"

namespace packer {

// Appends the joints, then the weights. Each weight is within a step of its share of the vertex's, and they sum to 1.
// A vertex without any weight hangs on the first joint.
void quantise_skin(const Attribute& joints, const Attribute& weights, size_t vertex_count, int bits,
                   std::vector<QuantisedAttribute>& list);

// Appends those two as they will be decoded.
void append_snapped_skin(const QuantisedAttribute& joint_rows, const QuantisedAttribute& shares,
                         std::vector<Attribute>& attributes);

}  // namespace packer
