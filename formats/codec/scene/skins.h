// Skins. Most are bound in the rest pose, so their inverse bind matrices follow from the nodes and one matrix:
//
//     inverse bind = inverse(the joint's world matrix at rest) * bind shape
#pragma once

#include "formats/codec/scene/reals.h"
#include "formats/codec/scene/text.h"

namespace pk {

// What the writer knows of a skin beyond its pk_skin.
struct BindShape {
    bool derived = false;
    float matrix[16] = {};
};

// Takes a column of an affine matrix from a node's parent's space into the node's own.
inline void undo_transform(const pk_transform& transform, float* column) {
    const float* q = transform.rotation;
    float moved[3], twist[3];
    for (uint32_t i = 0; i < 3; i++) moved[i] = column[i] - transform.translation[i] * column[3];
    const auto cross_axis = [&](const float* v, uint32_t i) {
        return v[(i + 1) % 3] * q[(i + 2) % 3] - v[(i + 2) % 3] * q[(i + 1) % 3];
    };
    for (uint32_t i = 0; i < 3; i++) twist[i] = 2 * cross_axis(moved, i);
    for (uint32_t i = 0; i < 3; i++)
        column[i] = (moved[i] + q[3] * twist[i] + cross_axis(twist, i)) / transform.scale[i];
}

// 16 floats for each node, into zeroed memory.
inline void invert_rest_pose(const pk_scene& scene, float* inverses) {
    for (size_t index = 0; index < scene.node_count; index++) {
        const pk_node& node = scene.nodes[index];
        float* inverse = inverses + 16 * index;
        for (uint32_t i = 0; i < 16; i++)
            inverse[i] = node.parent < 0 ? float(i % 5 == 0) : inverses[16 * size_t(node.parent) + i];
        for (uint32_t column = 0; column < 16; column += 4) undo_transform(node.rest, inverse + column);
    }
}

// Into zeroed memory.
inline void derive_bind(const float* inverse, const float* shape, float* bind) {
    for (uint32_t entry = 0; entry < 16; entry++) {
        for (uint32_t k = 0; k < 4; k++) bind[entry] += inverse[4 * k + (entry & 3)] * shape[(entry & 12) + k];
    }
}

template <class Coder>
void code_skin(Coder& coder, const pk_scene& scene, pk_skin& skin, BindShape shape, const float* inverses) {
    using Matrix = float[16];
    uint32_t previous = ~0u;
    uint32_t* joints = code_array(coder, skin.joints, skin.joint_count);
    coder.require(skin.joint_count > 0);
    if constexpr (Coder::reads)
        skin.inverse_binds = reinterpret_cast<float*>(coder.template keep<Matrix>(skin.joint_count));
    skin.skeleton = code_reference(coder, SceneField::reference, skin.skeleton, scene.node_count, previous);
    const bool derived =
        coder.template uses<SceneStage::derived_binds>() && code_field(coder, SceneField::derived, shape.derived);
    if (derived) code_affine(coder, shape.matrix);
    if constexpr (metered && Coder::reads) coder.note_bind_shape(derived ? shape.matrix : nullptr);

    for (size_t i = 0; i < skin.joint_count; i++) {
        const int32_t joint = code_reference(coder, SceneField::joint, int32_t(joints[i]), scene.node_count, previous);
        if (!coder.require(joint >= 0)) return;
        joints[i] = uint32_t(joint);
        float* bind = const_cast<float*>(skin.inverse_binds) + 16 * i;
        if (!derived) {
            code_affine(coder, bind);
        } else if constexpr (Coder::reads) {
            derive_bind(inverses + 16 * size_t(joint), shape.matrix, bind);
        }
    }
}

// The nodes are known, and `skins` has room for the scene's count of them.
template <class Coder>
void code_skins(Coder& coder, TextCoder<Coder>& text, const pk_scene& scene, pk_skin* skins, const BindShape* shapes) {
    const auto mark = coder.mark();
    float* inverses = nullptr;
    if (Coder::reads && coder.template uses<SceneStage::derived_binds>()) {
        inverses = coder.template scratch<float>(16 * size_t(scene.node_count));
        if (!coder.failed()) invert_rest_pose(scene, inverses);
    }
    for (uint32_t index = 0; index < scene.skin_count && !coder.failed(); index++) {
        text.template code<SceneStage::names>(skins[index].name, TextField::other_name);
        text.template code<SceneStage::extras>(skins[index].extras, TextField::extras);
        code_skin(coder, scene, skins[index], Coder::reads ? BindShape{} : shapes[index], inverses);
    }
    coder.release(mark);
}

}  // namespace pk
