#include "lib/mesh/prepare/family.h"

#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"

namespace packer {
namespace {

void weld_points(Family& family, bool keeps_unused) {
    struct Vertex {
        Member* member;
        uint32_t index;

        const Vec3& position() const { return member->primitive->positions[index]; }
    };
    std::vector<Vertex> vertices;
    for (Member& member : family.members) {
        const std::vector<bool> used = vertices_in_faces(*member.primitive);
        member.point_of_vertex.assign(used.size(), pk::none);
        for (uint32_t vertex = 0; vertex < used.size(); vertex++) {
            if (!used[vertex] && !keeps_unused) continue;
            const Vec3& position = vertices.emplace_back(Vertex{&member, vertex}).position();
            if (!std::isfinite(position.x + position.y + position.z)) throw Error("a vertex's position is not finite");
        }
    }
    const Numbering points = number_distinct(vertices.size(), [&](uint32_t i) {
        return Vec4(vertices[i].position(), vertices[i].member->traits.transform);
    });
    for (size_t i = 0; i < vertices.size(); i++)
        vertices[i].member->point_of_vertex[vertices[i].index] = points.numbers[i];
    family.points.reserve(points.count());
    for (const uint32_t first : points.firsts) family.box.add(family.points.emplace_back(vertices[first].position()));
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
    result.exact_as_floats = result.morph_reach == 0 && std::ranges::all_of(result.points, [](const Vec3& point) {
                                 return Vec3(glm::vec3(point)) == point;
                             });
    return result;
}

}  // namespace packer
