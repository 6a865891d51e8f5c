#include "lib/scene/world_space.h"

#include "lib/scene/faces.h"
#include "lib/scene/vectors.h"

namespace packer {
namespace {

// A direction has unit length afterwards, and its morph offsets are scaled with it.
void turn_attribute(const Primitive& primitive, const Mat3& linear, Attribute& attribute) {
    const bool is_direction = attribute.semantic == Semantic::normal || attribute.semantic == Semantic::tangent;
    if (!is_direction && attribute.semantic != Semantic::position) return;
    const Mat3 matrix = attribute.semantic == Semantic::normal ? normal_matrix(linear) : linear;
    const Attribute* base = is_direction ? primitive.find(attribute.semantic) : nullptr;
    const bool flips_hand = attribute.width == 4 && glm::determinant(linear) < 0;
    for (size_t vertex = 0; vertex < attribute.values.size() / attribute.width; vertex++) {
        const double length = base ? glm::length(matrix * vec3_at(*base, vertex)) : 1;
        const Vec3 turned = matrix * vec3_at(attribute, vertex) / (length > 0 ? length : 1);
        double* row = &attribute.values[vertex * attribute.width];
        for (int axis = 0; axis < 3; axis++) row[axis] = turned[axis];
        if (flips_hand) row[3] = -row[3];
    }
}

}  // namespace

Primitive transformed(Primitive primitive, const Mat4& matrix) {
    if (matrix == Mat4(1)) return primitive;
    const Mat3 linear(matrix);
    for (Vec3& position : primitive.positions) position = transform_point(matrix, position);
    // Offsets come first, as they need their directions unturned.
    for (const bool offsets : {true, false}) {
        for (Attribute& attribute : primitive.attributes) {
            if ((attribute.target >= 0) == offsets) turn_attribute(primitive, linear, attribute);
        }
    }
    if (glm::determinant(linear) < 0) reverse_winding(primitive);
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
