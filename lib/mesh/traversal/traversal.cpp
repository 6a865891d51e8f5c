#include "lib/mesh/traversal/traversal.h"

#include "lib/mesh/traversal/plan.h"

namespace packer {
namespace {

template <class Coder>
struct TraversalWriter : pk::attributes::ProfileBulk<Coder> {
    void surface(const SurfacePlan& plan) { write_surface(this->coder, plan); }
};

void set_traversal_writers(CodedBatch& coded, const std::shared_ptr<const BatchPlan>& plan) {
    const auto write = [plan]<class Coder>(Coder& writer) {
        write_batch(writer, *plan, TraversalWriter<Coder>{{writer}});
    };
    coded.write_min = write;
    coded.write_streams = write;
}

}  // namespace

const BatchCodec traversal_codec = {plan_surface, set_traversal_writers};

}  // namespace packer
