#include "lib/mesh/family.h"

#include <cmath>

#include "lib/base/error.h"
#include "lib/mesh/faces.h"
#include "lib/mesh/numbering.h"

namespace packer {
namespace {

void weld_points(Family& family, bool keeps_unused) {
    std::vector<std::pair<const Vec3*, uint32_t*>> vertices;
    for (Member& member : family.members) {
        const std::vector<Vec3>& positions = member.primitive->positions;
        const std::vector<bool> used = vertices_in_faces(*member.primitive);
        member.point_of_vertex.assign(positions.size(), pk::none);
        for (size_t vertex = 0; vertex < positions.size(); vertex++) {
            if (used[vertex] || keeps_unused)
                vertices.emplace_back(&positions[vertex], &member.point_of_vertex[vertex]);
        }
    }
    for (const auto& [position, point] : vertices) {
        if (!std::isfinite(position->x + position->y + position->z)) throw Error("a vertex's position is not finite");
    }
    const Numbering points = number_distinct(vertices.size(), [&](uint32_t i) { return *vertices[i].first; });
    for (size_t i = 0; i < vertices.size(); i++) *vertices[i].second = points.numbers[i];
    family.points.reserve(points.count());
    for (const uint32_t first : points.firsts) family.box.add(family.points.emplace_back(*vertices[first].first));
}

}  // namespace

Family weld_family(const Selection& selection, const Shapes& shapes, std::span<const uint32_t> family,
                   bool keeps_unused) {
    Family result;
    for (const uint32_t index : family) {
        const Shape& shape = shapes.list[index];
        result.instances.insert(result.instances.end(), shape.instances.begin(), shape.instances.end());
        for (const PrimitiveGroup& group : shape.groups) {
            for (const uint32_t primitive : group) {
                result.members.push_back({index, primitive, &selection.scene.meshes[shape.mesh].primitives[primitive],
                                          selection.traits[shape.mesh][primitive]});
            }
        }
    }
    for (const Instance& instance : result.instances) {
        // A mesh that is scaled to nothing at rest is usually shown by a clip or by the game.
        const double stretch = largest_stretch(Mat3(instance.world));
        result.stretch = std::max(result.stretch, stretch > 0 ? stretch : 1);
    }
    for (const Member& member : result.members) {
        for (const Attribute& attribute : member.primitive->attributes) {
            if (attribute.semantic != Semantic::position) continue;
            for (const double value : attribute.values)
                result.morph_reach = std::max(result.morph_reach, std::abs(value));
        }
    }
    weld_points(result, keeps_unused);
    return result;
}

}  // namespace packer
