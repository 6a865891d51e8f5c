// What both kinds of skinning share: each vertex gets one affine map from its joints.
#pragma once

#include "formats/extras/pose/hierarchy.h"

namespace pk::posing {

// Null if the primitive lacks the attribute; else the caller's array if there is one, or the primitive's.
inline const float* skinning_input(const pk_primitive& primitive, pk_semantic semantic, const float* given) {
    const pk_attribute* attribute = pk_find_attribute(&primitive, semantic, 0, -1);
    if (!attribute) return nullptr;
    return given ? given : static_cast<const float*>(attribute->values);
}

// A Blend starts empty, and has add(joint, weight) and map().
template <class Blend, class Joint>
void skin_vertices(const pk_primitive& primitive, const Joint* palette, uint32_t joint_count, const pk_vertices* input,
                   const pk_vertices& output) {
    const pk_attribute* joints = pk_find_attribute(&primitive, PK_JOINTS, 0, -1);
    const pk_attribute* weights = pk_find_attribute(&primitive, PK_WEIGHTS, 0, -1);
    const size_t width = joints && weights && joints->width == weights->width ? joints->width : 0;
    const float* positions = skinning_input(primitive, PK_POSITION, input ? input->positions : nullptr);
    const float* normals = skinning_input(primitive, PK_NORMAL, input ? input->normals : nullptr);
    const float* tangents = skinning_input(primitive, PK_TANGENT, input ? input->tangents : nullptr);

    for (size_t vertex = 0; vertex < primitive.vertex_count; vertex++) {
        Blend blend = {palette};
        bool moves = false;
        for (size_t i = vertex * width; i < (vertex + 1) * width; i++) {
            const uint32_t joint = static_cast<const uint32_t*>(joints->values)[i];
            const float weight = static_cast<const float*>(weights->values)[i];
            if (joint >= joint_count || weight == 0) continue;
            blend.add(joint, weight);
            moves = true;
        }
        const Affine map = moves ? blend.map() : no_change;
        if (output.positions) store(map_point(map, vector_at(positions + 3 * vertex)), output.positions + 3 * vertex);
        if (normals && output.normals)
            store(map_normal(map, vector_at(normals + 3 * vertex)), output.normals + 3 * vertex);
        if (tangents && output.tangents) {
            const float* tangent = tangents + 4 * vertex;
            store(unit(map_direction(map, vector_at(tangent))), output.tangents + 4 * vertex);
            output.tangents[4 * vertex + 3] = determinant(map) < 0 ? -tangent[3] : tangent[3];
        }
    }
}

}  // namespace pk::posing
