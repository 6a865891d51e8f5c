#include "lib/scene/world_space.h"

#include <algorithm>

namespace packer {
namespace {

// The inverse transpose times the size of the determinant, which a flattening matrix has too.
Mat3 normal_matrix(const Mat3& linear) {
    const Mat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                         glm::cross(linear[0], linear[1]));
    return glm::determinant(linear) < 0 ? -cofactors : cofactors;
}

void turn_attribute(Attribute& attribute, const Mat3& linear, bool mirrored) {
    const Semantic semantic = attribute.semantic;
    if (semantic != Semantic::position && semantic != Semantic::normal && semantic != Semantic::tangent) return;
    const Mat3 matrix = semantic == Semantic::normal ? normal_matrix(linear) : linear;
    for (size_t vertex = 0; vertex < attribute.values.size() / attribute.width; vertex++) {
        Vec3 turned = matrix * vec3_at(attribute, vertex);
        if (attribute.target < 0) turned = unit_or_zero(turned);
        double* row = &attribute.values[vertex * attribute.width];
        for (int axis = 0; axis < 3; axis++) row[axis] = turned[axis];
        if (mirrored && attribute.width == 4) row[3] = -row[3];
    }
}

// Each polygon keeps its first corner, and so its diagonals.
void reverse_winding(Primitive& primitive) {
    auto face = primitive.indices.begin();
    for (const uint32_t size : primitive.face_sizes) {
        std::reverse(face + 1, face + size);
        face += size;
    }
}

}  // namespace

Primitive transformed(Primitive primitive, const Mat4& matrix) {
    if (matrix == Mat4(1)) return primitive;
    const Mat3 linear(matrix);
    const bool mirrored = glm::determinant(linear) < 0;
    for (Vec3& position : primitive.positions) position = transform_point(matrix, position);
    for (Attribute& attribute : primitive.attributes) turn_attribute(attribute, linear, mirrored);
    if (mirrored) reverse_winding(primitive);
    return primitive;
}

std::vector<Placed> place_in_world(const Scene& scene) {
    std::vector<Placed> placed;
    for (const Instance& instance : instances_of(scene)) {
        const std::vector<Primitive>& primitives = scene.meshes[instance.mesh].primitives;
        for (size_t index = 0; index < primitives.size(); index++) {
            if (primitives[index].indices.empty()) continue;
            placed.push_back({instance, index, transformed(primitives[index], instance.world)});
        }
    }
    return placed;
}

}  // namespace packer
