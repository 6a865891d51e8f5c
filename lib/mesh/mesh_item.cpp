#include "lib/mesh/mesh_item.h"

#include "formats/codec/mesh/labels.h"

namespace packer {
namespace {

pk::Stages stages_of_mesh(const std::vector<PrimitiveLabel>& labels, const ShapePlan& shape) {
    pk::Stages stages;
    for (const CodedBatch& batch : shape.batches) stages.add(batch.stages);
    for (const PrimitiveLabel& label : labels) {
        if (labels.size() > 1 || label.material >= 0) stages.add(pk::MeshStage::primitives);
        if (!label.group.empty() || !label.extras.empty()) stages.add(pk::MeshStage::groups);
        if (!label.group.empty()) stages.add(pk::SceneStage::names);
        if (!label.extras.empty()) stages.add(pk::SceneStage::extras);
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (shape.grid.anchor(axis) != 0) stages.add(pk::MeshStage::anchors);
        if (shape.grid.origin[axis] != 0) stages.add(pk::MeshStage::far_meshes);
    }
    return stages;
}

template <class Coder>
void write_mesh(Coder& writer, const std::vector<PrimitiveLabel>& labels, const ShapePlan& shape) {
    std::vector<pk_primitive> primitives;
    primitives.reserve(labels.size());
    for (const PrimitiveLabel& label : labels)
        primitives.push_back(
            {.group = label.group.c_str(), .extras = label.extras.c_str(), .material = label.material});
    pk::code_mesh_count<pk::MeshStage::primitives>(writer, pk::MeshField::primitive_count, uint32_t(labels.size()));
    pk::code_primitive_labels(writer, primitives.data(), uint32_t(labels.size()));
    if (writer.template uses<pk::MeshStage::repeats>() && pk::code_repeat(writer, &shape)) return;
    pk::MeshGrid grid = shape.grid;
    pk::code_mesh_grid(writer, grid);
    for (const CodedBatch& batch : shape.batches) batch.write(writer);
}

}  // namespace

Item make_mesh_item(const Mesh& mesh, const std::vector<PrimitiveLabel>& labels,
                    const std::shared_ptr<const ShapePlan>& shape) {
    Item item{PK_MESH, mesh.name, mesh.extras, mesh.targets, stages_of_mesh(labels, *shape)};
    for (const PrimitiveLabel& label : labels) item.variants.push_back(label.variants);
    for (const CodedBatch& batch : shape->batches) {
        const double corners_per_triangle = 3;  // a polygon has fewer
        for (const std::vector<uint32_t>& indices : batch.vertices)
            item.work += double(indices.size()) / corners_per_triangle;
    }
    item.set_writer([labels, shape](auto& writer) { write_mesh(writer, labels, *shape); });
    return item;
}

}  // namespace packer
