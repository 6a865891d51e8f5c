#include <algorithm>
#include <numeric>
#include <tuple>

#include "lib/mesh/outline/geometry_plan.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

// The order of a Z-shaped curve through space, after Chan, "Closest-point problems simplified on the RAM".
bool precedes_in_space(const pk::GridPoint& a, const pk::GridPoint& b) {
    int deciding = 0;
    uint32_t highest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const uint32_t difference = uint32_t(a.axis[axis] ^ b.axis[axis]);
        if (highest < difference && highest < (highest ^ difference))
            std::tie(deciding, highest) = std::pair(axis, difference);
    }
    return a.axis[deciding] < b.axis[deciding];
}

// Which vertices are stored, and in what order. Also sets `corner_vertices`.
Numbering order_vertices(const Batch& batch, std::span<const uint32_t> first_equal,
                         std::vector<uint32_t>& corner_vertices) {
    corner_vertices = batch.whole.indices;
    if (batch.keeps_order) {
        Numbering all{corner_vertices, std::vector<uint32_t>(batch.whole.positions.size())};
        std::iota(all.firsts.begin(), all.firsts.end(), 0);
        return all;
    }
    const bool are_points = batch.whole.face_sizes.front() == 1;
    if (are_points) {
        std::ranges::stable_sort(corner_vertices, precedes_in_space,
                                 [&](uint32_t vertex) { return batch.points[batch.point_of_vertex[vertex]].rounded; });
    }
    Numbering used = number_distinct(corner_vertices.size(), [&](uint32_t corner) {
        return are_points ? corner : first_equal[corner_vertices[corner]];
    });
    for (uint32_t& first : used.firsts) first = corner_vertices[first];
    return used;
}

template <class T>
T* copy_into(Writer& memory, const std::vector<T>& values) {
    T* copy = memory.keep<T>(values.size());
    std::ranges::copy(values, copy);
    return copy;
}

}  // namespace

GeometryPlan plan_list(const Batch& batch, std::span<const uint32_t> first_equal) {
    GeometryPlan plan{.is_list = true};
    const Numbering vertices = order_vertices(batch, first_equal, plan.corner_vertices);
    const uint32_t step = std::ranges::min(batch.points, {}, &LatticePoint::step).step;
    std::vector<pk::GridPoint> points;
    for (const uint32_t vertex : vertices.firsts) {
        for (int32_t& value : points.emplace_back(batch.points[batch.point_of_vertex[vertex]].rounded).axis)
            value /= int32_t(step);
    }

    Writer& memory = *plan.memory;
    const pk::SurfacePart part = {{uint32_t(points.size()), uint32_t(batch.whole.face_sizes.size()),
                                   uint32_t(vertices.numbers.size()), copy_into(memory, points),
                                   copy_into(memory, face_starts_of(batch.whole)), copy_into(memory, vertices.numbers)},
                                  step};
    plan.parts.push_back({step, {.surface = part.surface}});
    plan.surface = pk::join_parts(memory, &part, 1);
    plan.stages.add(pk::MeshStage::lists);
    return plan;
}

}  // namespace packer
