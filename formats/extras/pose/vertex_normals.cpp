#include "formats/extras/face_normals.h"
#include "packer_pose.h"

extern "C" void pk_vertex_normals(const pk_primitive* primitive, const float* positions, float* normals) {
    for (uint32_t i = 0; i < 3 * primitive->vertex_count; i++) normals[i] = 0;
    pk::float3::add_face_normals(*primitive, positions, [normals](uint32_t vertex) { return normals + 3 * vertex; });
}
