#pragma once

#include "lib/scene/scene.h"

namespace packer {

// One primitive of one instance, moved to where the scene shows it at rest.
struct Placed {
    Instance instance;
    size_t index = 0;     // among its mesh's primitives
    Primitive primitive;  // normals, tangents and morph offsets are turned too, and mirrored faces are rewound
};

// Normals, tangents and morph offsets are turned too, and mirrored faces are rewound.
Primitive transformed(Primitive primitive, const Mat4& matrix);

// Every primitive that has faces, instance after instance.
std::vector<Placed> place_in_world(const Scene& scene);

inline Vec3 vec3_at(const Attribute& attribute, size_t vertex) {
    const std::span<const double> row = attribute.row(vertex);
    return {row[0], row[1], row[2]};
}

// A vector without length stays as it is.
inline Vec3 unit_or_zero(const Vec3& vector) {
    const double length = glm::length(vector);
    return length > 0 ? vector / length : vector;
}

}  // namespace packer
