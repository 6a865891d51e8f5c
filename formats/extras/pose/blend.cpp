// Mixing poses in local space: cross-fades, masks and additive layers.
#include "formats/extras/pose/hierarchy.h"

extern "C" void pk_blend(pk_transform* pose, const pk_transform* other, float share, const float* mask,
                         uint32_t count) {
    using namespace pk::posing;
    for (uint32_t index = 0; index < count; index++) {
        const float own_share = mask ? share * mask[index] : share;
        if (own_share == 0) continue;
        pk_transform& from = pose[index];
        const pk_transform& to = other[index];
        store(lerp(quaternion_at(from.rotation), quaternion_at(to.rotation), own_share), from.rotation);
        store(lerp(vector_at(from.translation), vector_at(to.translation), own_share), from.translation);
        store(lerp(vector_at(from.scale), vector_at(to.scale), own_share), from.scale);
    }
}

// In depth-first order, a branch ends at the first node whose parent comes before the branch.
extern "C" void pk_mask_branch(const pk_scene* scene, uint32_t node, float value, float* mask) {
    mask[node] = value;
    for (uint32_t below = node + 1; below < scene->node_count && scene->nodes[below].parent >= int32_t(node); below++) {
        mask[below] = value;
    }
}

extern "C" void pk_make_additive(pk_transform* pose, const pk_transform* reference, uint32_t count) {
    using namespace pk::posing;
    for (uint32_t index = 0; index < count; index++) {
        pk_transform& layer = pose[index];
        const pk_transform& base = reference[index];
        store(conjugate(quaternion_at(base.rotation)) * quaternion_at(layer.rotation), layer.rotation);
        for (uint32_t axis = 0; axis < 3; axis++) {
            layer.translation[axis] -= base.translation[axis];
            layer.scale[axis] = base.scale[axis] == 0 ? 1 : layer.scale[axis] / base.scale[axis];
        }
    }
}

extern "C" void pk_add_layer(pk_transform* pose, const pk_transform* layer, float share, const float* mask,
                             uint32_t count) {
    using namespace pk::posing;
    for (uint32_t index = 0; index < count; index++) {
        const float own_share = mask ? share * mask[index] : share;
        pk_transform& base = pose[index];
        const pk_transform& change = layer[index];
        store(quaternion_at(base.rotation) * lerp(no_rotation, quaternion_at(change.rotation), own_share),
              base.rotation);
        for (uint32_t axis = 0; axis < 3; axis++) {
            base.translation[axis] += change.translation[axis] * own_share;
            base.scale[axis] *= 1 + (change.scale[axis] - 1) * own_share;
        }
    }
}
