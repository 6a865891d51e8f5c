#include "lib/mesh/outline/plan_subdivision.h"

#include <unordered_map>

#include "lib/scene/numbering.h"

namespace packer {
namespace {

// For each corner of `own`, that of the decoded cage with the same edge. Nothing unless they match one to one.
std::optional<std::vector<uint32_t>> match_cage(const Level& own, GeometryPlan& geometry) {
    const Level decoded = pk::subdivision::first_level(*geometry.memory, geometry.surface);
    std::vector<uint32_t> points(decoded.vertex_count);
    for (uint32_t corner = 0; corner < geometry.surface.corner_count; corner++)
        points[geometry.surface.vertices[corner]] = geometry.corner_vertices[corner];
    std::unordered_map<uint64_t, uint32_t> of_edge;
    for (uint32_t corner = 0; corner < decoded.corner_count; corner++)
        of_edge[directed_edge_key(points[decoded.from(corner)], points[decoded.to(corner)])] = corner;
    if (of_edge.size() != own.corner_count || decoded.corner_count != own.corner_count) return std::nullopt;
    std::vector<uint32_t> order;
    order.reserve(own.corner_count);
    for (uint32_t corner = 0; corner < own.corner_count; corner++)
        order.push_back(of_edge.at(directed_edge_key(own.from(corner), own.to(corner))));
    return order;
}

pk::subdivision::Details renumber_details(std::span<const Detail> details, const Level& own, const Level& decoded,
                                          std::span<const uint32_t> order, Writer& memory) {
    std::vector<uint32_t> vertices(own.vertex_count);
    for (uint32_t corner = 0; corner < own.corner_count; corner++)
        vertices[own.vertices[corner]] = decoded.vertices[order[corner]];
    const std::span list(memory.keep<Detail>(details.size()), details.size());
    std::ranges::copy(details, list.begin());
    for (Detail& detail : list) detail.vertex = vertices[detail.vertex];
    std::ranges::sort(list, {}, &Detail::vertex);
    return {uint32_t(list.size()), list.data()};
}

// Each point must also be in one place, which it would not be if the cage came apart.
bool lands_within_reach(const GeometryPlan& geometry, const Batch& batch, uint32_t fraction_bits) {
    if (geometry.surface.vertex_count != batch.points.size()) return false;
    const double fractions = std::exp2(fraction_bits);
    for (uint32_t corner = 0; corner < geometry.surface.corner_count; corner++) {
        const LatticePoint& point = batch.points[batch.point_of_vertex[geometry.corner_vertices[corner]]];
        const Vec3 decoded = vector_of(geometry.surface.points[geometry.surface.vertices[corner]]) / fractions;
        if (!(glm::distance(decoded, point.exact) <= point.reach)) return false;
    }
    return true;
}

}  // namespace

std::optional<SubdivisionPlan> plan_subdivision(const Subdivision& subdivision, const Batch& batch,
                                                GeometryPlan& geometry) {
    SubdivisionPlan plan{subdivision.header};
    if (geometry.placements.count > 0) plan.header.fraction_bits = 0;  // they have their own
    const Levels own(polygons_of(subdivision.cage), plan.header.scheme, plan.header.levels);
    std::optional<std::vector<uint32_t>> order = match_cage(own[0], geometry);
    if (!order) return std::nullopt;

    Writer& memory = *geometry.memory;
    pk::subdivision::subdivide(memory, geometry.surface, plan.header, [&](uint32_t level, const Level& decoded) {
        order = refine_order(*order, plan.header.scheme);
        plan.levels.push_back(decoded);
        return plan.details.emplace_back(
            renumber_details(subdivision.details[level], own[level + 1], decoded, *order, memory));
    });
    Level& last = plan.levels.back();
    if (plan.header.has_diagonals) {
        last.diagonals = memory.keep<uint8_t>(last.face_count);
        for (uint32_t face = 0; face < last.face_count; face++)
            last.diagonals[(*order)[4 * face] / 4] = subdivision.diagonals[face];
        geometry.stages.add(pk::MeshStage::quads);
    }
    geometry.surface = pk::subdivision::renumber_vertices(memory, last);
    geometry.corner_vertices.resize(last.corner_count);
    for (uint32_t corner = 0; corner < last.corner_count; corner++)
        geometry.corner_vertices[(*order)[corner]] = subdivision.vertices[corner];
    geometry.stages.add(pk::MeshStage::subdivision);
    if (plan.header.scheme == Scheme::catmull_clark) geometry.stages.add(pk::MeshStage::polygons);
    if (!lands_within_reach(geometry, batch, plan.header.fraction_bits + geometry.placements.fraction_bits))
        return std::nullopt;
    return plan;
}

}  // namespace packer
