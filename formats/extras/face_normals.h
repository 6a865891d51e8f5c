// Normals as sums over faces, in which larger faces count for more. pk_vertex_normals and recipes share it.
#pragma once

#include "formats/extras/float3.h"
#include "packer.h"

namespace pk::float3 {

// At right angles to a face, and twice its area long, whether or not it is convex.
template <class PositionAt>
Float3 area_normal(uint32_t size, PositionAt position_at) {
    const Float3 hub = position_at(0);
    Float3 sum = {}, last_spoke = {};
    for (uint32_t corner = 1; corner < size; corner++) {
        const Float3 spoke = position_at(corner) - hub;
        sum = sum + cross(last_spoke, spoke);
        last_spoke = spoke;
    }
    return sum;
}

// Adds each face's area_normal to `sum_at(vertex)`, for each of its corners.
template <class SumAt>
void add_face_normals(const pk_primitive& primitive, const float* positions, SumAt sum_at) {
    const uint32_t* corners = primitive.indices;
    for (uint32_t face = 0; face < primitive.face_count; face++) {
        const uint32_t size = primitive.face_size ? primitive.face_size : primitive.face_sizes[face];
        const Float3 normal = area_normal(size, [&](uint32_t i) { return float3_at(positions + 3 * corners[i]); });
        for (uint32_t i = 0; i < size; i++) add_to(sum_at(*corners++), normal);
    }
}

}  // namespace pk::float3
