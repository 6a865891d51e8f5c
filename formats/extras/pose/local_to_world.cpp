#include "formats/codec/stages.h"
#include "formats/extras/pose/matrix.h"

namespace pk::posing {
namespace {

float rest_weight(const pk_scene& scene, const pk_node& node, uint32_t target) {
    if (node.weights) return node.weights[target];
    return node.item >= 0 && target < scene.items[node.item].target_count
               ? scene.items[node.item].targets[target].weight
               : 0;
}

}  // namespace

}  // namespace pk::posing

extern "C" void pk_rest_pose(const pk_scene* scene, pk_transform* pose, float* weights) {
    using namespace pk::posing;
    for (uint32_t index = 0; index < scene->node_count; index++) {
        const pk_node& node = scene->nodes[index];
        pose[index] = node.rest;
        if (!weights) continue;
        for (uint32_t target = 0; target < node.weight_count; target++) {
            *weights++ = rest_weight(*scene, node, target);
        }
    }
}

extern "C" void pk_local_to_world(const pk_scene* scene, const pk_transform* pose, float* world) {
    using namespace pk::posing;
    for (uint32_t index = 0; index < scene->node_count; index++) {
        const pk_node& node = scene->nodes[index];
        float* const matrix = world + 16 * size_t(index);
        if ((!pk::specialised || pk::built<pk::SceneStage::matrices>)&&node.matrix) {
            copy_matrix(node.matrix, matrix);
        } else {
            store_matrix(pose ? pose[index] : node.rest, matrix);
        }
        if (node.parent >= 0) multiply_matrices(world + 16 * size_t(node.parent), matrix, matrix);
    }
}

extern "C" void pk_transform_matrix(const pk_transform* transform, float* matrix) {
    using namespace pk::posing;
    store_matrix(*transform, matrix);
}
