// Reading a primitive's faces.
#pragma once

#include "formats/extras/geometry.h"
#include "packer.h"

namespace pk::gpu {

using namespace geometry;

// A primitive's vertices as the GPU gets them: its own, or one for each corner of each face.
struct Vertices {
    const pk_primitive& primitive;
    bool per_corner;

    uint32_t count() const { return per_corner ? primitive.index_count : primitive.vertex_count; }
    uint32_t at(const uint32_t* corner) const { return per_corner ? uint32_t(corner - primitive.indices) : *corner; }
};

struct Face {
    const uint32_t* corners;
    uint32_t size;
};

template <class Visit>
void for_each_face(const pk_primitive& primitive, Visit visit) {
    const uint32_t* corners = primitive.indices;
    for (uint32_t face = 0; face < primitive.face_count; face++) {
        const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
        visit(Face{corners, size});
        corners += size;
    }
}

inline const float* floats_of(const pk_attribute& attribute, uint32_t vertex) {
    return static_cast<const float*>(attribute.values) + size_t(vertex) * attribute.width;
}

inline Vector position_of(const pk_primitive& primitive, uint32_t vertex) {
    return vector_at(floats_of(primitive.attributes[0], vertex));
}

// At right angles to the face and twice its area long, whether or not it is convex.
inline Vector area_normal(const pk_primitive& primitive, Face face) {
    Vector sum = {0, 0, 0};
    for (uint32_t corner = 2; corner < face.size; corner++) {
        const Vector first = position_of(primitive, face.corners[0]);
        sum = sum + cross(position_of(primitive, face.corners[corner - 1]) - first,
                          position_of(primitive, face.corners[corner]) - first);
    }
    return sum;
}

// pk_triangulate, for either kind of vertices.
void triangulate(const Vertices& vertices, uint32_t* triangles, uint32_t* scratch);

}  // namespace pk::gpu
