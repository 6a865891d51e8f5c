#include "lib/mesh/prepare/predict_rounding.h"

#include "lib/base/parallel.h"
#include "lib/mesh/prepare/quantise.h"
#include "lib/mesh/prepare/snapped_scene.h"

namespace packer {
namespace {

void snap_member(Primitive& primitive, const Member& member, const SnappedFamily& snapped, PairedVertices& paired) {
    const Primitive source = primitive;
    const Lattice& lattice = snapped.lattice;
    for (size_t vertex = 0; vertex < source.positions.size(); vertex++) {
        const uint32_t point = member.point_of_vertex[vertex];
        if (point != pk::none) primitive.positions[vertex] = lattice.position_of(lattice.points[point].rounded);
    }
    primitive.attributes =
        snapped_attributes(quantise_attributes(source, primitive.positions, lattice.grid.cell(), snapped.precision));
    for (size_t vertex = 0; vertex < source.positions.size(); vertex++) {
        const uint32_t point = member.point_of_vertex[vertex];
        if (point != pk::none) paired.add(source, vertex, primitive, vertex, lattice.points[point].error);
    }
}

}  // namespace

PredictedRounding predict_rounding(const Scene& source, MeshOptions options) {
    options.keep = options.keep.with(Kept::nodes);
    SnappedScene snapped = snap_scene(source, options, pk::all_stages);
    const Shapes& shapes = snapped.shapes;
    std::vector<Mesh>& meshes = snapped.selection.scene.meshes;
    PredictedRounding result{.vertices = std::vector<PairedVertices>(shapes.list.size())};
    parallel_for(snapped.families.size(), [&](size_t index) {
        for (const Member& member : snapped.families[index].family.members) {
            snap_member(meshes[shapes.list[member.shape].mesh].primitives[member.index], member,
                        snapped.families[index], result.vertices[member.shape]);
        }
    });
    for (size_t mesh = 0; mesh < meshes.size(); mesh++) {
        if (shapes.of_mesh[mesh] < 0) continue;
        const Mesh& first = meshes[shapes.list[shapes.of_mesh[mesh]].mesh];
        for (size_t index = 0; index < first.primitives.size(); index++) {
            meshes[mesh].primitives[index].positions = first.primitives[index].positions;
            meshes[mesh].primitives[index].attributes = first.primitives[index].attributes;
        }
    }
    for (size_t shape = 0; shape < shapes.list.size(); shape++) {
        for (const Instance& instance : shapes.list[shape].instances)
            result.pairs.push_back({instance, instance, shape});
    }
    result.scene = std::move(snapped.selection.scene);
    return result;
}

}  // namespace packer
