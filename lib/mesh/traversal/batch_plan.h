// A batch with every choice made, and its place in the bitstream. formats/runtime/load_mesh.cpp reads it.
#pragma once

#include "lib/mesh/traversal/attributes/plan.h"
#include "lib/mesh/traversal/geometry_plan.h"

namespace packer {

struct BatchPlan {
    uint32_t primitive_count = 1;
    GeometryPlan geometry;
    AttributePlan attributes;
    pk::Stages stages;
};

// Tries the batch with and without instances, where the effort allows, and keeps the smaller.
BatchPlan plan_batch(const Batch& batch, const Lattice& lattice, const MeshOptions& options, const Encoding& encoding);

template <class Coder>
void write_batch(Coder& writer, const BatchPlan& plan);

// For each of the batch's primitives, the batch's vertex at each index that the runtime will give it.
std::vector<std::vector<uint32_t>> trace_indices(const Batch& batch, const BatchPlan& plan);

}  // namespace packer
