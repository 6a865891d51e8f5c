// Where single nodes are in a pose.
#pragma once

#include "formats/extras/geometry.h"
#include "packer_pose.h"

namespace pk::posing {

using namespace geometry;

// From a node's space to its parent's. A null pose is the rest pose.
inline Affine local_map(const pk_scene& scene, const pk_transform* pose, uint32_t index) {
    const pk_node& node = scene.nodes[index];
    return node.matrix ? affine_at(node.matrix) : affine_of(pose ? pose[index] : node.rest);
}

// From the space of a node's parent to the world.
inline Affine parent_map(const pk_scene& scene, const pk_transform* pose, uint32_t index) {
    Affine map = no_change;
    for (int32_t above = scene.nodes[index].parent; above >= 0; above = scene.nodes[above].parent) {
        map = local_map(scene, pose, uint32_t(above)) * map;
    }
    return map;
}

inline Affine world_map(const pk_scene& scene, const pk_transform* pose, uint32_t index) {
    return parent_map(scene, pose, index) * local_map(scene, pose, index);
}

// Turns a node in its parent's space.
inline void turn(pk_transform& transform, Quaternion rotation) {
    store(unit(rotation * quaternion_at(transform.rotation)), transform.rotation);
}

}  // namespace pk::posing
