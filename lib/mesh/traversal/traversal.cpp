#include "lib/mesh/traversal/traversal.h"

#include "lib/mesh/traversal/plan.h"

namespace packer {
namespace {

void set_traversal_writers(CodedBatch& coded, const std::shared_ptr<const BatchPlan>& plan) {
    coded.write_min = [plan](RangeWriter& writer) {
        write_geometry(writer, *plan, [&](const SurfacePlan& surface) { write_surface(writer, surface); });
        pk::attributes::ModelledBulk<RangeWriter> bulk = {writer};
        write_attributes(writer, bulk, plan->attributes, plan->geometry.surface);
    };
}

}  // namespace

const BatchCodec traversal_codec = {plan_surface, plan_attributes, set_traversal_writers};

}  // namespace packer
