#include "lib/mesh/plan_meshes.h"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "lib/mesh/code_families.h"

namespace packer {
namespace {

// After this many corners an item starts a new block: the models have little left to learn by then, and blocks are
// written in parallel.
constexpr size_t corners_per_block = 400'000;

BatchTrace trace_batch(Batch batch, CodedBatch& coded, const AttributeLimits& limits) {
    BatchTrace trace{.limits = limits,
                     .vertices = std::move(coded.vertices),
                     .face_count = batch.whole.face_sizes.size(),
                     .index_count = batch.whole.indices.size(),
                     .part_count = coded.part_count};
    for (const uint32_t point : batch.point_of_vertex) trace.errors.push_back(batch.points[point].error);
    if (batch.primitive_count > 1) batch.whole.attributes.pop_back();
    trace.source = {std::move(batch.whole.positions), std::move(batch.whole.attributes)};
    trace.source.cache_points = std::move(batch.whole.cache_points);
    return trace;
}

std::vector<ShapePlan> plan_shapes(std::vector<CodedFamily>&& families, size_t shape_count, MeshTrace& trace) {
    std::vector<ShapePlan> shapes(shape_count);
    trace.shapes.resize(shapes.size());
    for (auto& [batches, plan, limits, surfaces] : families) {
        for (size_t index = 0; index < batches.size(); index++) {
            const uint32_t shape = batches[index].shape;
            trace.shapes[shape].push_back(trace_batch(std::move(batches[index]), plan.batches[index], limits[index]));
            trace.shapes[shape].back().surface = surfaces[index];
            shapes[shape].grid = plan.grid;
            shapes[shape].batches.push_back(std::move(plan.batches[index]));
        }
    }
    return shapes;
}

std::vector<PrimitiveLabel> labels_of(const Mesh& mesh, const Shape& shape) {
    std::vector<PrimitiveLabel> labels;
    for (const PrimitiveGroup& group : shape.groups) {
        const Primitive& first = mesh.primitives[group.front()];
        labels.push_back({first.material, first.group, first.extras, first.variants});
    }
    return labels;
}

// Meshes that differ in nothing get one item, if nodes say where they are shown. Returns the item of each mesh.
std::vector<int> make_items(const SnappedScene& snapped, std::vector<ShapePlan> shapes, MeshPlan& plan,
                            MeshTrace& trace) {
    std::vector<std::shared_ptr<const ShapePlan>> shared;
    shared.reserve(shapes.size());
    for (ShapePlan& shape : shapes) shared.push_back(std::make_shared<const ShapePlan>(std::move(shape)));

    using Targets = std::vector<std::pair<std::string, double>>;
    std::map<std::tuple<int, std::string, std::string, Targets, std::vector<PrimitiveLabel>>, int> known;
    const Scene& scene = snapped.selection.scene;
    std::vector<int> item_of_mesh(scene.meshes.size(), -1);
    for (size_t index = 0; index < scene.meshes.size(); index++) {
        const Mesh& mesh = scene.meshes[index];
        const int shape = snapped.shapes.of_mesh[index];
        if (shape < 0) continue;
        const std::vector<PrimitiveLabel> labels = labels_of(mesh, snapped.shapes.list[shape]);
        Targets targets;
        for (const MorphTarget& target : mesh.targets) targets.emplace_back(target.name, target.weight);
        if (scene.nodes.empty() || snapped.selection.detailed_mesh[index] >= 0) known.clear();
        const auto [entry, is_new] =
            known.try_emplace({shape, mesh.name, mesh.extras, targets, labels}, int(plan.items.size()));
        item_of_mesh[index] = entry->second;
        if (!is_new) continue;
        plan.items.push_back(make_mesh_item(mesh, labels, shared[shape]));
        if (mesh.level.finer >= 0) plan.items.back().level = {item_of_mesh[mesh.level.finer], mesh.level.error};
        trace.items.push_back({uint32_t(shape)});
    }
    for (const Shape& shape : snapped.shapes.list) {
        for (const Instance& instance : shape.instances) {
            MeshTrace::ItemTrace& item = trace.items[item_of_mesh[instance.mesh]];
            item.instances.push_back(instance);
            item.shown_count +=
                scene.nodes.empty() || (instance.node >= 0 && scene.nodes[instance.node].mesh == instance.mesh);
        }
    }
    return item_of_mesh;
}

// An item that repeats a shape must be in the block of the first.
void arrange_blocks(std::vector<Item>& items, const MeshTrace& trace, const Encoding& encoding) {
    std::vector<size_t> last_use(trace.shapes.size());
    for (size_t index = 0; index < items.size(); index++) last_use[trace.items[index].shape] = index;
    const bool may_repeat = encoding.profile != Profile::fast && encoding.allowed.has(pk::MeshStage::repeats);
    for (size_t index = 0, corners = 0, open_until = 0; index < items.size(); index++) {
        const uint32_t shape = trace.items[index].shape;
        items[index].starts_block =
            encoding.profile == Profile::min && corners >= corners_per_block && index > open_until;
        if (items[index].starts_block) corners = 0;
        for (const BatchTrace& batch : trace.shapes[shape]) corners += batch.index_count;
        if (!may_repeat || last_use[shape] == index) continue;
        items[index].stages.add(pk::MeshStage::repeats);
        open_until = std::max(open_until, last_use[shape]);
    }
}

}  // namespace

MeshPlan plan_meshes(Scene source, const MeshOptions& options, const Encoding& encoding, std::span<const Clip> clips) {
    if (options.remesh && options.keep.has(Kept::order))
        throw Error("--remesh changes the faces, so it cannot keep their `order`");
    SnappedScene snapped = snap_scene(std::move(source), options, encoding.allowed);
    CodedFamilies families = code_families(snapped, clips, options, encoding);
    const auto trace = std::make_shared<MeshTrace>(
        MeshTrace{.stage = std::move(snapped.stage), .cell_is_given = options.grid.has_value()});
    MeshPlan plan{.not_stored = snapped.selection.not_stored, .trace = trace, .saved_bytes = families.saved_bytes};
    const std::vector<int> item_of_mesh =
        make_items(snapped, plan_shapes(std::move(families.list), snapped.shapes.list.size(), *trace), plan, *trace);
    arrange_blocks(plan.items, *trace, encoding);

    for (const int mesh : snapped.selection.mesh_of_source)
        plan.item_of_mesh.push_back(mesh < 0 ? -1 : item_of_mesh[mesh]);
    plan.scene = std::move(snapped.selection.scene);
    for (Node& node : plan.scene.nodes) {
        if (node.mesh < 0) continue;
        if (item_of_mesh[node.mesh] < 0) node.skin = -1;
        node.mesh = item_of_mesh[node.mesh];
    }
    plan.scene.meshes.clear();
    plan.scene.clips.clear();
    return plan;
}

}  // namespace packer
