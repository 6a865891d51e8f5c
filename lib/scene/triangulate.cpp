// The runtime does the work, so that an unpacked file has the triangles that a game draws.
#include "lib/scene/triangulate.h"

#include "packer.h"

namespace packer {

std::vector<uint32_t> triangulate(const Primitive& primitive) {
    if (!primitive.has_polygons()) return {};
    if (primitive.indices.size() == 3 * primitive.face_sizes.size()) return primitive.indices;
    std::vector<glm::vec3> points;  // near the origin, where floats are fine enough
    points.reserve(primitive.positions.size());
    for (const Vec3& position : primitive.positions)
        points.emplace_back(position - primitive.positions[primitive.indices[0]]);
    const pk_attribute positions = {.values = points.data(), .name = "", .width = 3, .target = -1};
    const pk_primitive polygons = {.attributes = &positions,
                                   .indices = primitive.indices.data(),
                                   .face_sizes = primitive.face_sizes.data(),
                                   .attribute_count = 1,
                                   .vertex_count = uint32_t(points.size()),
                                   .index_count = uint32_t(primitive.indices.size()),
                                   .face_count = uint32_t(primitive.face_sizes.size())};
    std::vector<uint32_t> triangles(3 * size_t(pk_triangle_count(&polygons))), scratch(primitive.indices.size());
    pk_triangulate(&polygons, triangles.data(), scratch.data());
    return triangles;
}

}  // namespace packer
