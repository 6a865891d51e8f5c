#include "lib/mesh/batch_plan.h"

#include <algorithm>

#include "formats/codec/mesh/list.h"
#include "formats/codec/mesh/primitive.h"

namespace packer {
namespace {

// Up to this many corners for each step of effort, a batch is planned both with and without its instances.
constexpr size_t tried_corners_per_effort = 15'000;

QuantisedAttributes quantise_batch(const Batch& batch, const Lattice& lattice, const MeshOptions& options) {
    std::vector<Vec3> snapped;
    snapped.reserve(batch.point_of_vertex.size());
    for (const uint32_t point : batch.point_of_vertex)
        snapped.push_back(lattice.position_of(batch.points[point].rounded));
    return quantise_attributes(batch.whole, snapped, lattice.grid.cell(), options);
}

std::vector<uint32_t> corner_keys_of(const Batch& batch, const QuantisedAttributes& attributes) {
    std::vector<uint32_t> keys;
    if (attributes.list.empty()) return keys;
    keys.reserve(batch.whole.indices.size());
    for (const uint32_t vertex : batch.whole.indices) keys.push_back(attributes.first_equal[vertex]);
    return keys;
}

// Morph offsets are counted from the rounded position, so their vertices must stay on the grid.
bool may_have_instances(const Batch& batch, const Lattice& lattice, const Encoding& encoding) {
    return encoding.allowed.has(pk::MeshStage::instances) && encoding.effort > 0 && !lattice.is_binding &&
           std::ranges::none_of(batch.whole.attributes,
                                [](const Attribute& attribute) { return attribute.semantic == Semantic::position; });
}

BatchPlan finish_plan(const Batch& batch, GeometryPlan geometry, const QuantisedAttributes& attributes, double cell,
                      const Encoding& encoding) {
    const float unit = float(std::ldexp(cell, -int(geometry.placements.fraction_bits)));
    BatchPlan plan{batch.primitive_count, std::move(geometry)};
    plan.attributes = plan_attributes(attributes, plan.geometry.surface, unit, plan.geometry.corner_vertices, encoding);
    plan.stages = plan.geometry.stages;
    plan.stages.add(plan.attributes.stages);
    if (plan.geometry.parts.size() > 1 || plan.geometry.parts.front().step > 1) plan.stages.add(pk::MeshStage::parts);
    if (batch.primitive_count > 1) plan.stages.add(pk::MeshStage::shared_surfaces);
    if (std::ranges::any_of(batch.whole.face_sizes, [](uint32_t size) { return size != 3; }))
        plan.stages.add(pk::MeshStage::polygons);
    return plan;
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

}  // namespace

BatchPlan plan_batch(const Batch& batch, const Lattice& lattice, const MeshOptions& options, const Encoding& encoding) {
    const QuantisedAttributes attributes = quantise_batch(batch, lattice, options);
    const auto finish = [&](GeometryPlan geometry) {
        return finish_plan(batch, std::move(geometry), attributes, lattice.grid.cell(), encoding);
    };
    if (batch.is_list) return finish(plan_list(batch, attributes.first_equal));

    const std::vector<uint32_t> keys = corner_keys_of(batch, attributes);
    std::optional<BatchPlan> instanced;
    if (may_have_instances(batch, lattice, encoding)) {
        const Instancing instancing = find_instances(batch, keys, encoding.profile);
        std::optional<GeometryPlan> geometry =
            instancing.actions.empty() ? std::nullopt : plan_polygons(batch, keys, instancing, encoding);
        if (geometry) instanced = finish(std::move(*geometry));
    }
    if (instanced && batch.whole.indices.size() > tried_corners_per_effort * size_t(encoding.effort))
        return std::move(*instanced);
    BatchPlan plain = finish(plan_polygons(batch, keys, {}, encoding).value());
    return instanced && price_of(*instanced, encoding.profile) < price_of(plain, encoding.profile)
               ? std::move(*instanced)
               : std::move(plain);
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
    write_attributes(writer, plan.attributes, geometry.surface);
    writer.release(mark);
}

template void write_batch(RangeWriter&, const BatchPlan&);
template void write_batch(StreamWriter&, const BatchPlan&);

std::vector<std::vector<uint32_t>> trace_indices(const Batch& batch, const BatchPlan& plan) {
    Writer memory(plan.stages);
    pk_primitive whole = {};
    pk::fill_faces(memory, whole, plan.geometry.surface, plan.geometry.corner_vertices.data());
    std::vector<std::vector<uint32_t>> primitives(batch.primitive_count);
    for (const uint32_t vertex : std::span(whole.indices, whole.index_count))
        primitives[batch.primitive_of(vertex)].push_back(vertex);
    return primitives;
}

}  // namespace packer
