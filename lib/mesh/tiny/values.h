// The encoder of attributes in `raw`. pk::tiny::read_vertices reads what it writes.
#pragma once

#include "lib/mesh/outline/attributes/plan.h"

namespace packer::tiny {

// As plan_attributes.
AttributePlan plan_values(const QuantisedAttributes& attributes, const pk::Surface& surface, float cell,
                          std::span<const uint32_t> corner_sources, const Encoding& encoding);

// Nothing is written unless the file has MeshStage::attributes.
void write_values(StreamWriter& writer, const AttributePlan& plan);

}  // namespace packer::tiny
