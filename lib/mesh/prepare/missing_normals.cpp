#include "lib/mesh/prepare/missing_normals.h"

#include <map>

#include "lib/scene/faces.h"
#include "lib/scene/vectors.h"

namespace packer {

void rebuild_missing_normals(Primitive& primitive) {
    const auto normals = std::ranges::find_if(primitive.attributes, [](const Attribute& attribute) {
        return attribute.semantic == Semantic::normal && attribute.target < 0;
    });
    if (normals == primitive.attributes.end()) return;
    std::map<uint32_t, Vec3> sums;
    for_each_face(primitive, [&](std::span<const uint32_t> face) {
        const auto is_missing = [&](uint32_t vertex) { return vec3_at(*normals, vertex) == Vec3(0); };
        if (std::ranges::none_of(face, is_missing)) return;
        const auto edge = [&](size_t corner) {
            return primitive.positions[face[corner]] - primitive.positions[face[0]];
        };
        Vec3 area(0);
        for (size_t corner = 2; corner < face.size(); corner++) area += glm::cross(edge(corner - 1), edge(corner));
        for (const uint32_t vertex : face) {
            if (is_missing(vertex)) sums.try_emplace(vertex, 0).first->second += area;
        }
    });
    for (const auto& [vertex, sum] : sums) {
        for (int axis = 0; axis < 3; axis++)
            normals->values[size_t(vertex) * normals->width + axis] = unit_or_zero(sum)[axis];
    }
}

}  // namespace packer
