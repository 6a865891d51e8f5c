#include "lib/mesh/tiny/tiny_codec.h"

#include "lib/mesh/tiny/choose_surface.h"
#include "lib/mesh/tiny/values.h"
#include "lib/mesh/tiny/write_model.h"

namespace packer {
namespace tiny {
namespace {

void set_writers(CodedBatch& coded, const std::shared_ptr<const BatchPlan>& plan) {
    coded.write_streams = [plan](StreamWriter& writer) {
        write_geometry(writer, *plan, [&](const SurfacePlan& surface) { write_surface(writer, surface); });
        write_values(writer, plan->attributes);
    };
}

}  // namespace

SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding) {
    const auto choices = std::make_shared<const SurfaceChoices>(choose_surface(polygons, encoding));
    const Script& script = choices->script;
    SurfacePlan plan = {script.surface, script.source_corners.data(), script.stages, choices};
    if (choices->model_slots) plan.stages.add(pk::MeshStage::modelled_meshes);
    return plan;
}

void write_surface(StreamWriter& writer, const SurfacePlan& plan) {
    const SurfaceChoices& choices = *static_cast<const SurfaceChoices*>(plan.choices.get());
    if (writer.uses<pk::MeshStage::modelled_meshes>()) return write_model(writer, choices.script, choices.model_slots);
    write_bytes(writer, choices.script, choices.spelling);
}

}  // namespace tiny

const BatchCodec tiny_codec = {tiny::plan_surface, tiny::plan_values, tiny::set_writers};

}  // namespace packer
