#include "formats/runtime/sample.h"

namespace pk::clips {

// A pose of the clip's own scene.
struct OwnPose {
    pk_transform* pose;
    float* all_weights;

    static bool has(uint32_t /*node*/) { return true; }
    pk_transform& transform(uint32_t node) const { return pose[node]; }
    float* weights(uint32_t /*node*/, uint32_t first) const { return all_weights ? all_weights + first : nullptr; }
};

}  // namespace pk::clips

extern "C" void pk_sample(const pk_clip* clip, float time, pk_playback playback, pk_transform* pose, float* weights) {
    using namespace pk::clips;
    sample(LoadedClip::of(clip), time, playback, OwnPose{pose, weights});
}

extern "C" uint32_t pk_first_weight(const pk_scene* scene, uint32_t node) {
    uint32_t first = 0;
    for (uint32_t earlier = 0; earlier < node; earlier++) first += scene->nodes[earlier].weight_count;
    return first;
}
