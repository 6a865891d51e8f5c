// What both kinds of skinning share: each vertex gets one affine map from its joints.
#pragma once

#include "formats/codec/stages.h"
#include "formats/extras/pose/hierarchy.h"
#include "formats/extras/pose/matrix.h"

namespace pk::posing {

// The meshes of a specialised decoder's file may have neither normals nor tangents.
constexpr bool has_directions = !specialised || built<MeshStage::normals> || built<RecipeStage::shapes>;

constexpr float identity_matrix[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

// Null if the primitive lacks the attribute; else the caller's array if there is one, or the primitive's.
inline const float* skinning_input(const pk_primitive& primitive, pk_semantic semantic, const float* given) {
    const pk_attribute* attribute = pk_find_attribute(&primitive, semantic, 0, -1);
    if (!attribute) return nullptr;
    return given ? given : static_cast<const float*>(attribute->values);
}

// A Blend starts empty, and has add(joint, weight) and matrix().
template <class Blend, class Joint>
void skin_vertices(const pk_primitive& primitive, const Joint* palette, uint32_t joint_count, const pk_vertices* input,
                   const pk_vertices& output) {
    const pk_attribute* joints = pk_find_attribute(&primitive, PK_JOINTS, 0, -1);
    const pk_attribute* weights = pk_find_attribute(&primitive, PK_WEIGHTS, 0, -1);
    const size_t width = joints && weights && joints->width == weights->width ? joints->width : 0;
    const float* positions =
        input && input->positions ? input->positions : static_cast<const float*>(primitive.attributes->values);
    const float *normals = nullptr, *tangents = nullptr;
    if constexpr (has_directions) {
        normals = skinning_input(primitive, PK_NORMAL, input ? input->normals : nullptr);
        tangents = skinning_input(primitive, PK_TANGENT, input ? input->tangents : nullptr);
    }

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
        const float* matrix = moves ? blend.matrix() : identity_matrix;
        if (output.positions)
            float3::store(mapped(matrix, positions + 3 * vertex, true), output.positions + 3 * vertex);
        const Affine map = affine_at(matrix);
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
