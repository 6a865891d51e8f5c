// The outline of a batch, which every codec shares: its parts or its list, their placements, a subdivision, and its
// attributes. A codec supplies the surfaces and the attributes.
#pragma once

#include <optional>

#include "formats/codec/mesh/list.h"
#include "lib/mesh/outline/attributes/plan.h"
#include "lib/mesh/outline/plan_subdivision.h"
#include "lib/mesh/seam/seam.h"

namespace packer {

// A batch with every choice made.
struct BatchPlan {
    uint32_t primitive_count = 1;
    GeometryPlan geometry;
    SubdivisionPlan subdivision;
    AttributePlan attributes;
    pk::Stages stages;
};

struct BatchCodec {
    SurfacePlanner plan_surface;
    decltype(&packer::plan_attributes) plan_attributes;

    // Gives the batch its writers, and any stages of the codec's own.
    void (*set_writers)(CodedBatch& coded, const std::shared_ptr<const BatchPlan>& plan);
};

CodedBatch code_faces(const PreparedBatch& prepared, const BatchCodec& codec, const Encoding& encoding);

// The batch as a subdivision; nothing if a point would not end within its reach.
std::optional<CodedBatch> code_cage(const PreparedBatch& prepared, const Subdivision& subdivision,
                                    const BatchCodec& codec, const Encoding& encoding);

// All that comes before the attributes.
template <class Coder, class WriteSurface>
void write_geometry(Coder& writer, const BatchPlan& plan, WriteSurface write_part) {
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
            write_part(part.plan);
        }
    }
    if (writer.template uses<MeshStage::instances>() && !geometry.is_list)
        pk::code_placements(writer, geometry.placements);
    if (writer.template uses<MeshStage::subdivision>() && !geometry.is_list)
        write_subdivision(writer, plan.subdivision);
    writer.release(mark);
}

}  // namespace packer
