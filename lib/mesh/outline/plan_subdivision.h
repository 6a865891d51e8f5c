// A subdivision in the order in which its cage will be decoded.
#pragma once

#include "lib/mesh/outline/geometry_plan.h"
#include "lib/mesh/subdivide/subdivision.h"

namespace packer {

struct SubdivisionPlan {
    pk::subdivision::Header header = {};
    std::vector<pk::subdivision::Details> details;  // for each level; in the geometry's memory
    std::vector<Level> levels;
};

// `geometry` is that of the cage, and gets the surface and corners of the batch. Nothing if the decoder would not put
// each point within its reach.
std::optional<SubdivisionPlan> plan_subdivision(const Subdivision& subdivision, const Batch& batch,
                                                GeometryPlan& geometry);

template <class Coder>
void write_subdivision(Coder& writer, const SubdivisionPlan& plan) {
    pk::subdivision::code_header(writer, plan.header);
    for (uint32_t level = 0; level < plan.header.levels; level++)
        pk::subdivision::code_details(writer, plan.details[level], level, plan.levels[level].vertex_count);
    if (!plan.header.has_diagonals) return;
    Level last = plan.levels.back();
    pk::subdivision::code_diagonals(writer, last);
}

}  // namespace packer
