#include "lib/mesh/tiny/tiny_codec.h"

#include "lib/mesh/tiny/values.h"
#include "lib/mesh/tiny/write_bytes.h"
#include "lib/mesh/tiny/write_model.h"

namespace packer {
namespace tiny {
namespace {

// Tuned on low-polygon props. The model makes like faces cheap by itself.
constexpr CopyPrices byte_prices = {.copy = 64, .patch = 32, .edge = 1};
constexpr CopyPrices modelled_prices = {.copy = 256, .patch = 64, .edge = 4};
constexpr uint32_t fewest_copied_faces = 5;

// From this effort on, a surface of up to so many corners is tried with each way of pairing its triangles.
constexpr int effort_of_pairings = 3;
constexpr size_t most_tried_corners = 30'000;

struct SurfaceChoices {
    Script script;
    uint32_t model_slots;
};

Script script_with(const GridPolygons& polygons, Pairing pairing, const Encoding& encoding) {
    const PlacedFaces faces = place_faces(polygons, pairing);
    Symmetries symmetries = {{}, decltype(Symmetries::images)(faces.mesh.face_count())};
    if (encoding.allowed.has(pk::MeshStage::patches) && !polygons.keeps_components)
        symmetries = find_symmetries(faces, fewest_copied_faces, encoding.allowed.has(pk::MeshStage::mirrors));
    return write_script(faces, plan_runs(faces, symmetries, encoding.mesh_model_slots ? modelled_prices : byte_prices));
}

double bits_of(const Script& script) {
    StreamWriter writer(script.stages);
    write_bytes(writer, script);
    return writer.bits();
}

Script choose_script(const GridPolygons& polygons, const Encoding& encoding) {
    if (!encoding.allowed.has(pk::MeshStage::quads)) return script_with(polygons, Pairing::none, encoding);
    Script best = script_with(polygons, Pairing::by_order, encoding);
    if (encoding.effort < effort_of_pairings || polygons.vertices.size() > most_tried_corners ||
        !best.stages.has(pk::MeshStage::quads))
        return best;
    double least = bits_of(best);
    for (const Pairing pairing : {Pairing::by_shape, Pairing::none}) {
        Script other = script_with(polygons, pairing, encoding);
        if (const double bits = bits_of(other); bits < least) {
            least = bits;
            best = std::move(other);
        }
    }
    return best;
}

void set_writers(CodedBatch& coded, const std::shared_ptr<const BatchPlan>& plan) {
    coded.write_streams = [plan](StreamWriter& writer) {
        write_geometry(writer, *plan, [&](const SurfacePlan& surface) { write_surface(writer, surface); });
        write_values(writer, plan->attributes);
    };
}

}  // namespace

SurfacePlan plan_surface(const GridPolygons& polygons, const Encoding& encoding) {
    const auto choices = std::make_shared<const SurfaceChoices>(
        SurfaceChoices{choose_script(polygons, encoding), encoding.mesh_model_slots});
    const Script& script = choices->script;
    SurfacePlan plan = {script.surface, script.source_corners.data(), script.stages, choices};
    if (choices->model_slots) plan.stages.add(pk::MeshStage::modelled_meshes);
    return plan;
}

void write_surface(StreamWriter& writer, const SurfacePlan& plan) {
    const SurfaceChoices& choices = *static_cast<const SurfaceChoices*>(plan.choices.get());
    if (writer.uses<pk::MeshStage::modelled_meshes>()) return write_model(writer, choices.script, choices.model_slots);
    write_bytes(writer, choices.script);
}

}  // namespace tiny

const BatchCodec tiny_codec = {tiny::plan_surface, tiny::plan_values, tiny::set_writers};

}  // namespace packer
