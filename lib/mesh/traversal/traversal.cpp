#include "lib/mesh/traversal/traversal.h"

#include <algorithm>

#include "formats/codec/mesh/list.h"
#include "formats/codec/mesh/primitive.h"
#include "lib/mesh/traversal/attributes/plan.h"
#include "lib/mesh/traversal/plan_subdivision.h"

namespace packer {
namespace {

// A batch up to this size is also planned without its instances; each step of effort doubles it. In the corpus, larger
// ones always gained from them.
constexpr size_t most_tried_corners = 12'000;

// A batch with every choice made.
struct BatchPlan {
    uint32_t primitive_count = 1;
    GeometryPlan geometry;
    SubdivisionPlan subdivision;
    AttributePlan attributes;
    pk::Stages stages;
};

std::vector<uint32_t> corner_keys_of(const Batch& batch, const QuantisedAttributes& attributes) {
    std::vector<uint32_t> keys;
    if (attributes.list.empty()) return keys;
    keys.reserve(batch.whole.indices.size());
    for (const uint32_t vertex : batch.whole.indices) keys.push_back(attributes.first_equal[vertex]);
    return keys;
}

BatchPlan finish_plan(const Batch& batch, GeometryPlan geometry, const QuantisedAttributes& attributes, double cell,
                      const Encoding& encoding, SubdivisionPlan subdivision = {}) {
    const float unit =
        float(std::ldexp(cell, -int(geometry.placements.fraction_bits + subdivision.header.fraction_bits)));
    BatchPlan plan{batch.primitive_count, std::move(geometry), std::move(subdivision)};
    plan.attributes = plan_attributes(attributes, plan.geometry.surface, unit, plan.geometry.corner_vertices, encoding);
    plan.stages = plan.geometry.stages;
    plan.stages.add(plan.attributes.stages);
    if (encoding.profile == Profile::min) plan.stages.add(pk::MeshStage::lean_meshes);
    if (plan.geometry.parts.size() > 1 || plan.geometry.parts.front().step > 1) plan.stages.add(pk::MeshStage::parts);
    if (batch.primitive_count > 1) plan.stages.add(pk::MeshStage::shared_surfaces);
    if (std::ranges::any_of(batch.whole.face_sizes, [](uint32_t size) { return size != 3; }))
        plan.stages.add(pk::MeshStage::polygons);
    return plan;
}

template <class Coder>
void write_batch(Coder& writer, const BatchPlan& plan) {
    using pk::MeshField;
    using pk::MeshStage;
    const GeometryPlan& geometry = plan.geometry;
    pk::code_mesh_count<MeshStage::shared_surfaces>(writer, MeshField::batch_size, plan.primitive_count);
    if (writer.template uses<MeshStage::lists>()) pk::code_mesh_field(writer, MeshField::is_list, geometry.is_list);
    if (!geometry.is_list)
        pk::code_mesh_count<MeshStage::parts>(writer, MeshField::part_count, uint32_t(geometry.parts.size()));
    const auto mark = writer.mark();
    for (const PlannedPart& part : geometry.parts) {
        pk::code_mesh_count<MeshStage::parts>(writer, MeshField::part_cells, part.step);
        if (geometry.is_list) {
            pk::code_list(writer, part.plan.surface);
        } else {
            write_surface(writer, part.plan);
        }
    }
    if (writer.template uses<MeshStage::instances>() && !geometry.is_list)
        pk::code_placements(writer, geometry.placements);
    if (writer.template uses<MeshStage::subdivision>() && !geometry.is_list)
        write_subdivision(writer, plan.subdivision);
    write_attributes(writer, plan.attributes, geometry.surface);
    writer.release(mark);
}

template <class Coder>
double written_bits(const BatchPlan& plan) {
    Coder writer(plan.stages);
    write_batch(writer, plan);
    return writer.bits();
}

double price_of(const BatchPlan& plan, Profile profile) {
    return profile == Profile::min ? written_bits<RangeWriter>(plan) : written_bits<StreamWriter>(plan);
}

BatchPlan plan_batch(const PreparedBatch& prepared, const Encoding& encoding) {
    const Batch& batch = prepared.batch;
    const Lattice& lattice = prepared.lattice;
    const QuantisedAttributes& attributes = prepared.attributes;
    const double cell = lattice.grid.cell();
    if (batch.is_list) return finish_plan(batch, plan_list(batch, attributes.first_equal), attributes, cell, encoding);

    const std::vector<uint32_t> keys = corner_keys_of(batch, attributes);
    const auto plan_with = [&](const Instancing& instancing) {
        std::optional<GeometryPlan> geometry = plan_polygons(batch, keys, instancing, encoding);
        if (!geometry) geometry = plan_polygons(batch, keys, {}, encoding);
        return finish_plan(batch, std::move(geometry.value()), attributes, cell, encoding);
    };
    Instancing instancing;
    if (encoding.allowed.has(pk::MeshStage::instances) && may_leave_grid(batch, lattice))
        instancing = find_instances(batch, keys, encoding.profile);
    BatchPlan plan = plan_with(instancing);
    const size_t most_tried = (most_tried_corners << encoding.effort) >> Encoding::default_effort;
    if (instancing.actions.empty() || batch.whole.indices.size() > most_tried) return plan;
    BatchPlan plain = plan_with({});
    return price_of(plain, encoding.profile) <= price_of(plan, encoding.profile) ? std::move(plain) : std::move(plan);
}

std::vector<std::vector<uint32_t>> trace_indices(const Batch& batch, const BatchPlan& plan) {
    Writer memory(plan.stages);
    pk_primitive whole = {};
    pk::fill_faces(memory, whole, plan.geometry.surface, plan.geometry.corner_vertices.data());
    std::vector<std::vector<uint32_t>> primitives(batch.primitive_count);
    for (const uint32_t vertex : std::span(whole.indices, whole.index_count))
        primitives[batch.primitive_of(vertex)].push_back(vertex);
    return primitives;
}

CodedBatch finish_batch(const Batch& batch, BatchPlan finished) {
    const auto plan = std::make_shared<const BatchPlan>(std::move(finished));
    const auto write = [plan](auto& writer) { write_batch(writer, *plan); };
    return {plan->stages, plan->geometry.parts.size(), trace_indices(batch, *plan), write, write};
}

}  // namespace

CodedBatch code_by_traversal(const PreparedBatch& prepared, const Encoding& encoding) {
    return finish_batch(prepared.batch, plan_batch(prepared, encoding));
}

std::optional<CodedBatch> code_by_traversal(const PreparedBatch& prepared, const Subdivision& subdivision,
                                            const Encoding& encoding) {
    const Batch& cage = subdivision.cage;
    if (subdivision.header.has_diagonals && !encoding.allowed.has(pk::MeshStage::quads)) return std::nullopt;

    // Details are made for the cage as it is rounded, and a copy is rounded otherwise.
    std::vector<Instancing> choices(1);
    if (subdivision.header.detail_step == 0 && encoding.allowed.has(pk::MeshStage::instances)) {
        if (Instancing found = find_instances(cage, {}, encoding.profile); !found.actions.empty())
            choices.push_back(std::move(found));
    }
    std::optional<BatchPlan> best;
    for (const Instancing& instancing : choices) {
        std::optional<GeometryPlan> geometry = plan_polygons(cage, {}, instancing, encoding);
        std::optional<SubdivisionPlan> levels =
            geometry ? plan_subdivision(subdivision, prepared.batch, *geometry) : std::nullopt;
        if (!levels) continue;
        BatchPlan plan = finish_plan(prepared.batch, std::move(*geometry), prepared.attributes,
                                     prepared.lattice.grid.cell(), encoding, std::move(*levels));
        if (!best || price_of(plan, encoding.profile) < price_of(*best, encoding.profile)) best = std::move(plan);
    }
    return best ? std::optional(finish_batch(prepared.batch, std::move(*best))) : std::nullopt;
}

}  // namespace packer
