#include "lib/mesh/prepare/family.h"

#include <algorithm>
#include <cmath>

#include "lib/base/error.h"
#include "lib/nodes/round_binds.h"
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

// Returns the most that they lengthen anything.
double add_joints(Family& family, const Selection& selection, const Instance& instance) {
    const int index = selection.scene.nodes[instance.node].skin;
    const Skin& skin = selection.scene.skins[index];
    std::vector<Box> boxes(skin.joints.size());
    double stretch = 0;
    for (const Primitive& primitive : selection.scene.meshes[instance.mesh].primitives) {
        add_skinned_vertices(primitive, boxes);
        if (!primitive.indices.empty() && !primitive.find(Semantic::joints)) stretch = 1;
    }
    for (uint32_t joint = 0; joint < boxes.size(); joint++) {
        if (boxes[joint].empty()) continue;
        const int node = skin.joints[joint];
        family.carriers.push_back({node, index, joint, boxes[joint]});
        stretch = std::max(stretch, largest_stretch(Mat3(selection.unhidden_world[node] * skin.inverse_binds[joint])));
    }
    return stretch;
}

void find_carriers(Family& family, const Selection& selection) {
    const Box box = {family.box.low - family.morph_reach, family.box.high + family.morph_reach};
    for (const Instance& instance : family.instances) {
        const bool is_skinned = instance.node >= 0 && selection.scene.nodes[instance.node].skin >= 0;
        if (!is_skinned && instance.node >= 0) family.carriers.push_back({.node = instance.node, .box = box});
        const Mat4 world = instance.node < 0 ? Mat4(1) : selection.unhidden_world[instance.node];
        const double stretch = is_skinned ? add_joints(family, selection, instance) : largest_stretch(Mat3(world));
        family.stretch = std::max(family.stretch, stretch > 0 ? stretch : 1);
    }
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
    for (const Member& member : result.members) {
        for (const Attribute& attribute : member.primitive->attributes) {
            if (attribute.semantic != Semantic::position) continue;
            for (const double value : attribute.values)
                result.morph_reach = std::max(result.morph_reach, std::abs(value));
        }
    }
    weld_points(result, keeps_unused);
    find_carriers(result, selection);
    result.exact_as_floats = result.morph_reach == 0 && std::ranges::all_of(result.points, [](const Vec3& point) {
                                 return Vec3(glm::vec3(point)) == point;
                             });
    return result;
}

}  // namespace packer
