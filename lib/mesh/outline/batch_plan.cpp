#include "lib/mesh/outline/batch_plan.h"

#include <algorithm>

#include "formats/codec/mesh/primitive.h"

namespace packer {
namespace {

// A batch up to this size is also planned without its instances; each step of effort doubles it. In the corpus, trying
// all the larger ones would save 0.2%. In `raw`, instances rule out copies of faces, so every batch is.
constexpr size_t most_tried_corners = 600;

// Placing takes a pass over all of a batch. In `fast`, at least one in so many corners must be copied for it.
constexpr size_t corners_per_copied = 8;

size_t copied_corners(const Instancing& instancing) {
    size_t count = 0;
    for (const Instancing::Action& action : instancing.actions) {
        for (const Instancing::Target& target : action.targets) count += action.copies ? target.corners.size() : 0;
    }
    return count;
}

std::vector<uint32_t> corner_keys_of(const Batch& batch, const QuantisedAttributes& attributes) {
    std::vector<uint32_t> keys;
    if (attributes.list.empty()) return keys;
    keys.reserve(batch.whole.indices.size());
    for (const uint32_t vertex : batch.whole.indices) keys.push_back(attributes.first_equal[vertex]);
    return keys;
}

BatchPlan finish_plan(const Batch& batch, GeometryPlan geometry, const QuantisedAttributes& attributes, double cell,
                      const BatchCodec& codec, const Encoding& encoding, SubdivisionPlan subdivision = {}) {
    const float unit =
        float(std::ldexp(cell, -int(geometry.placements.fraction_bits + subdivision.header.fraction_bits)));
    BatchPlan plan{batch.primitive_count, std::move(geometry), std::move(subdivision)};
    plan.attributes =
        codec.plan_attributes(attributes, plan.geometry.surface, unit, plan.geometry.corner_vertices, encoding);
    plan.stages = plan.geometry.stages;
    plan.stages.add(plan.attributes.stages);
    plan.stages.add(pk::mesh_stage_of(pk_profile(encoding.profile)));
    if (plan.geometry.parts.size() > 1 || plan.geometry.parts.front().step > 1) plan.stages.add(pk::MeshStage::parts);
    if (batch.primitive_count > 1) plan.stages.add(pk::MeshStage::shared_surfaces);
    if (std::ranges::any_of(batch.whole.face_sizes, [](uint32_t size) { return size != 3; }))
        plan.stages.add(pk::MeshStage::polygons);
    return plan;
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

CodedBatch finish_batch(const Batch& batch, BatchPlan finished, const BatchCodec& codec) {
    const auto plan = std::make_shared<const BatchPlan>(std::move(finished));
    CodedBatch coded = {plan->stages, plan->geometry.parts.size(), trace_indices(batch, *plan)};
    codec.set_writers(coded, plan);
    return coded;
}

template <class Coder>
double written_bits(const CodedBatch& coded) {
    Coder writer(coded.stages);
    writer.stages.remove(pk::MeshStage::modelled_meshes);  // it is too slow to compare by
    coded.write(writer);
    return writer.bits();
}

double price_of(const CodedBatch& coded, Profile profile) {
    return profile == Profile::min ? written_bits<RangeWriter>(coded) : written_bits<StreamWriter>(coded);
}

}  // namespace

CodedBatch code_faces(const PreparedBatch& prepared, const BatchCodec& codec, const Encoding& encoding) {
    const Batch& batch = prepared.batch;
    const Lattice& lattice = prepared.lattice;
    const QuantisedAttributes& attributes = prepared.attributes;
    const double cell = lattice.grid.cell();
    if (batch.is_list)
        return finish_batch(
            batch, finish_plan(batch, plan_list(batch, attributes.first_equal), attributes, cell, codec, encoding),
            codec);

    const std::vector<uint32_t> keys = corner_keys_of(batch, attributes);
    const bool has_cache = !batch.whole.cache_points.empty();
    const auto plan_with = [&](const Instancing& instancing) {
        std::optional<GeometryPlan> geometry =
            plan_polygons(batch, keys, has_cache, instancing, encoding, codec.plan_surface);
        if (!geometry) geometry = plan_polygons(batch, keys, has_cache, {}, encoding, codec.plan_surface);
        return finish_batch(batch, finish_plan(batch, std::move(geometry.value()), attributes, cell, codec, encoding),
                            codec);
    };
    Instancing instancing;
    if (encoding.allowed.has(pk::MeshStage::instances) && may_leave_grid(batch, lattice))
        instancing = find_instances(batch, keys, encoding.profile);
    const bool is_worth_time = corners_per_copied * copied_corners(instancing) >= batch.whole.indices.size();
    if (encoding.profile == Profile::fast && !is_worth_time) instancing = {};
    CodedBatch plan = plan_with(instancing);
    const size_t most_tried = (most_tried_corners << encoding.effort) >> Encoding::default_effort;
    const bool is_tried = encoding.profile == Profile::raw || batch.whole.indices.size() <= most_tried;
    if (instancing.actions.empty() || !is_tried) return plan;
    CodedBatch plain = plan_with({});
    return price_of(plain, encoding.profile) <= price_of(plan, encoding.profile) ? std::move(plain) : std::move(plan);
}

std::optional<CodedBatch> code_cage(const PreparedBatch& prepared, const Subdivision& subdivision,
                                    const BatchCodec& codec, const Encoding& encoding) {
    const Batch& cage = subdivision.cage;
    if (subdivision.header.has_diagonals && !encoding.allowed.has(pk::MeshStage::quads)) return std::nullopt;

    // Details are made for the cage as it is rounded, and a copy is rounded otherwise.
    std::vector<Instancing> choices(1);
    if (subdivision.header.detail_step == 0 && encoding.allowed.has(pk::MeshStage::instances)) {
        if (Instancing found = find_instances(cage, {}, encoding.profile); !found.actions.empty())
            choices.push_back(std::move(found));
    }
    std::optional<CodedBatch> best;
    for (const Instancing& instancing : choices) {
        std::optional<GeometryPlan> geometry = plan_polygons(cage, {}, true, instancing, encoding, codec.plan_surface);
        std::optional<SubdivisionPlan> levels =
            geometry ? plan_subdivision(subdivision, prepared.batch, *geometry) : std::nullopt;
        if (!levels) continue;
        CodedBatch plan = finish_batch(prepared.batch,
                                       finish_plan(prepared.batch, std::move(*geometry), prepared.attributes,
                                                   prepared.lattice.grid.cell(), codec, encoding, std::move(*levels)),
                                       codec);
        if (!best || price_of(plan, encoding.profile) < price_of(*best, encoding.profile)) best = std::move(plan);
    }
    return best;
}

}  // namespace packer
