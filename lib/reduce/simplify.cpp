#include "lib/reduce/simplify.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>

#include "lib/scene/faces.h"
#include "lib/scene/numbering.h"
#include "lib/scene/triangulate.h"

namespace packer {
namespace {

// The simplifier takes vertices that are merely repeated for a seam, which it will not cross.
std::vector<uint32_t> first_equal_vertices(const Primitive& primitive) {
    const Numbering equal = number_distinct(primitive.positions.size(), [&](uint32_t vertex) {
        uint64_t hash = hash_into(1, primitive.positions[vertex]);
        for (const Attribute& attribute : primitive.attributes) {
            for (const double value : attribute.row(vertex)) hash = hash_into(hash, value);
        }
        return hash;
    });
    std::vector<uint32_t> firsts;
    for (const uint32_t number : equal.numbers) firsts.push_back(equal.firsts[number]);
    return firsts;
}

void drop_unused_vertices(Primitive& primitive) {
    Numbering used =
        number_distinct(primitive.indices.size(), [&](uint32_t corner) { return primitive.indices[corner]; });
    const Primitive old = primitive;
    primitive.indices = std::move(used.numbers);
    primitive.positions.clear();
    for (Attribute& attribute : primitive.attributes) attribute.values.clear();
    for (const uint32_t corner : used.firsts) {
        primitive.positions.push_back(old.positions[old.indices[corner]]);
        for (size_t i = 0; i < old.attributes.size(); i++) {
            std::ranges::copy(old.attributes[i].row(old.indices[corner]),
                              std::back_inserter(primitive.attributes[i].values));
        }
    }
}

double simplify_primitive(Primitive& primitive, double share, bool locks_borders) {
    std::vector<uint32_t> triangles = triangulate(primitive);
    const std::vector<uint32_t> firsts = first_equal_vertices(primitive);
    for (uint32_t& vertex : triangles) vertex = firsts[vertex];
    std::vector<glm::vec3> positions;  // from one of them, as floats are too coarse far from zero
    for (const Vec3& position : primitive.positions)
        positions.emplace_back(position - primitive.positions[triangles.front()]);

    const size_t wanted = 3 * size_t(std::ceil(share * double(triangles.size()) / 3));
    constexpr float any_error = 1;
    float error = 0;
    triangles.resize(meshopt_simplify(triangles.data(), triangles.data(), triangles.size(), &positions.front().x,
                                      positions.size(), sizeof(glm::vec3), wanted, any_error,
                                      locks_borders ? meshopt_SimplifyLockBorder : 0, &error));
    if (triangles.empty()) return 0;  // it would vanish, so it stays as it is
    primitive.face_sizes.assign(triangles.size() / 3, 3);
    primitive.indices = std::move(triangles);
    drop_unused_vertices(primitive);
    return error * meshopt_simplifyScale(&positions.front().x, positions.size(), sizeof(glm::vec3));
}

}  // namespace

double simplify_mesh(Mesh& mesh, double share, bool locks_borders) {
    double error = 0;
    for (Primitive& primitive : mesh.primitives) {
        if (primitive.has_polygons()) error = std::max(error, simplify_primitive(primitive, share, locks_borders));
    }
    return error;
}

}  // namespace packer
