// Skin weights from a skeleton alone.
#pragma once

#include "formats/extras/recipe/deform.h"

namespace pk::recipe {

// From a joint to one of its children, or to itself if it has none. The first joint moves it.
struct Bone {
    uint32_t joint, end;
};

struct Skeleton {
    Vector* joints;  // in bind space
    Bone* bones;
    uint32_t bone_count;
};

// In scratch memory. A joint's parent is its nearest ancestor in the skin.
inline Skeleton find_bones(Memory& memory, const pk_scene& scene, const pk_skin& skin) {
    Skeleton skeleton = {memory.scratch<Vector>(skin.joint_count), memory.scratch<Bone>(2 * skin.joint_count), 0};
    const Temporary temporary(memory);
    uint32_t* owners = memory.scratch<uint32_t>(scene.node_count);  // 1 + the joint at or above each node
    bool* has_child = memory.scratch<bool>(skin.joint_count);
    if (memory.failed()) return {};
    for (uint32_t joint = 0; joint < skin.joint_count; joint++) {
        const Affine inverse_bind = affine_at(skin.inverse_binds + 16 * joint);
        skeleton.joints[joint] = vector_of(tame(float3_of(unmap_direction(inverse_bind, inverse_bind.origin * -1))));
        owners[skin.joints[joint]] = 1 + joint;
    }
    for (uint32_t node = 0; node < scene.node_count; node++) {
        const uint32_t above = scene.nodes[node].parent < 0 ? 0 : owners[scene.nodes[node].parent];
        if (owners[node] && above) {
            skeleton.bones[skeleton.bone_count++] = {above - 1, owners[node] - 1};
            has_child[above - 1] = true;
        }
        if (!owners[node]) owners[node] = above;
    }
    for (uint32_t joint = 0; joint < skin.joint_count; joint++) {
        if (!has_child[joint]) skeleton.bones[skeleton.bone_count++] = {joint, joint};
    }
    return skeleton;
}

// How far along a segment its nearest point is, from 0 to 1.
inline float share_along(const Vector& start, const Vector& end, const Vector& point) {
    return saturate(quotient(dot(point - start, end - start), dot(end - start, end - start)));
}

// Each joint's weight falls with the eighth power of the distance to its nearest bone.
inline void weigh_by_distance(const Skeleton& skeleton, const Vector& point, float* weights, uint32_t joint_count) {
    constexpr float no_zero = 1e-20f;
    float closest = 0;
    for (uint32_t joint = 0; joint < joint_count; joint++) weights[joint] = 0;
    for (const Bone* bone = skeleton.bones; bone < skeleton.bones + skeleton.bone_count; bone++) {
        const Vector start = skeleton.joints[bone->joint], end = skeleton.joints[bone->end];
        const Vector away = point - lerp(start, end, share_along(start, end, point));
        const float closeness = 1 / (dot(away, away) + no_zero);
        if (closeness > weights[bone->joint]) weights[bone->joint] = closeness;
        if (closeness > closest) closest = closeness;
    }
    float sum = 0;
    for (uint32_t joint = 0; joint < joint_count; joint++) {
        const float ratio = weights[joint] / closest;
        sum += weights[joint] = ratio * ratio * ratio * ratio;
    }
    for (uint32_t joint = 0; joint < joint_count; joint++) weights[joint] /= sum;
}

inline void skin_automatically(Memory& memory, const Shape& shape, const Skeleton& skeleton, uint32_t passes) {
    const Layout& layout = shape.layout;
    for (uint32_t vertex = 0; vertex < shape.vertex_count; vertex++) {
        weigh_by_distance(skeleton, vector_at(shape.row(vertex)), shape.row(vertex) + layout.first_weight(),
                          layout.joint_count());
    }
    blur(memory, shape, layout.first_weight(), layout.joint_count(), nullptr, passes);
}

constexpr uint32_t link_count = 4;

// A vertex's four heaviest joints, heaviest first, with weights that sum to 1. A vertex with none follows joint 0.
inline void strongest_links(const Shape& shape, uint32_t vertex, uint32_t* joints, float* weights) {
    const float* all = shape.row(vertex) + shape.layout.first_weight();
    for (uint32_t joint = 0; joint < shape.layout.joint_count(); joint++) {
        for (uint32_t link = link_count; link-- > 0 && all[joint] > weights[link];) {
            if (link + 1 < link_count) joints[link + 1] = joints[link], weights[link + 1] = weights[link];
            joints[link] = joint, weights[link] = all[joint];
        }
    }
    if (weights[0] == 0) weights[0] = 1;
    const float sum = weights[0] + weights[1] + weights[2] + weights[3];
    for (uint32_t link = 0; link < link_count; link++) weights[link] /= sum;
}

}  // namespace pk::recipe
