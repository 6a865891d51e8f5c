#include "lib/mesh/prepare/snapped_scene.h"

#include <algorithm>

#include "lib/base/parallel.h"
#include "lib/mesh/prepare/near_weld.h"
#include "lib/mesh/prepare/quantise.h"

namespace packer {
namespace {

// A scene with fixed nodes is one of several in a file, whose size is not known here.
constexpr size_t points_of_a_shared_file = 10'000;

double least_of(const std::vector<std::vector<double>>& errors) {
    double least = errors.empty() ? 0 : errors.front().front();
    for (const std::vector<double>& of_family : errors) least = std::min(least, std::ranges::min(of_family));
    return least;
}

void snap_member(Primitive& primitive, const Member& member, const SnappedFamily& snapped) {
    std::vector<Vec3> positions = primitive.positions;
    for (size_t vertex = 0; vertex < positions.size(); vertex++) {
        const uint32_t point = member.point_of_vertex[vertex];
        if (point != pk::none) positions[vertex] = snapped.lattice.position_of(snapped.lattice.points[point].rounded);
    }
    primitive.attributes =
        snapped_attributes(quantise_attributes(primitive, positions, snapped.lattice.grid.cell(), snapped.options));
    primitive.positions = std::move(positions);
}

}  // namespace

SnappedScene snap_scene(Scene source, const MeshOptions& options, const pk::Stages& allowed) {
    SnappedScene result{select_kept(std::move(source), options)};
    Selection& selection = result.selection;
    result.shapes = find_shapes(selection);
    result.families.resize(result.shapes.families.size());
    std::vector<std::vector<double>> errors(result.families.size());
    const RoundedNodes unrounded(selection.scene, 0, 0, options.normal_error);
    parallel_for(errors.size(), [&](size_t index) {
        Family& family = result.families[index].family;
        family = weld_family(selection, result.shapes, result.shapes.families[index], options.keep.has(Kept::order));
        errors[index] = point_errors(family, selection, options, unrounded.drift_of(family).shift);
        if (!options.grid) weld_near_points(family, errors[index]);
    });

    size_t point_count = 0;
    for (const std::vector<double>& of_family : errors) point_count += of_family.size();
    const RoundedNodes nodes(selection.scene, options.fixed_nodes || options.grid ? 0 : least_of(errors), point_count,
                             options.normal_error);
    parallel_for(errors.size(), [&](size_t index) {
        SnappedFamily& snapped = result.families[index];
        const NodeDrift drift = nodes.drift_of(snapped.family);
        LatticeRequest request{drift.shift + snapped.family.weld_shift * snapped.family.stretch, std::nullopt,
                               allowed.has(pk::MeshStage::anchors),
                               options.fixed_nodes ? points_of_a_shared_file : point_count};
        if (options.grid && options.mesh_errors.empty())
            request.grid_cell = options.grid->resolve(selection.longest_side, selection.scene.unit);
        snapped.lattice = choose_lattice(snapped.family, errors[index], request);
        snapped.options = options;
        snapped.options.normal_error = (options.normal_error - drift.turn) / drift.distortion;
    });
    return result;
}

Scene snap_meshes(const Scene& source, const MeshOptions& options) {
    SnappedScene snapped = snap_scene(source, options, pk::all_stages);
    std::vector<Mesh>& meshes = snapped.selection.scene.meshes;
    for (const SnappedFamily& family : snapped.families) {
        parallel_for(family.family.members.size(), [&](size_t index) {
            const Member& member = family.family.members[index];
            snap_member(meshes[snapped.shapes.list[member.shape].mesh].primitives[member.index], member, family);
        });
    }
    for (size_t mesh = 0; mesh < meshes.size(); mesh++) {
        if (snapped.shapes.of_mesh[mesh] < 0) continue;
        const Mesh& first = meshes[snapped.shapes.list[snapped.shapes.of_mesh[mesh]].mesh];
        for (size_t index = 0; index < first.primitives.size(); index++) {
            meshes[mesh].primitives[index].positions = first.primitives[index].positions;
            meshes[mesh].primitives[index].attributes = first.primitives[index].attributes;
        }
    }
    return std::move(snapped.selection.scene);
}

}  // namespace packer
