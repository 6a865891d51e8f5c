// Playing a clip on another file's skeleton.
#include "formats/runtime/sample.h"

namespace pk::clips {

// A pose of the bound skeleton.
struct BoundPose {
    const pk_link* links;
    pk_transform* pose;
    float* all_weights;

    bool has(uint32_t node) const { return links[node].node >= 0; }
    pk_transform& transform(uint32_t node) const { return pose[links[node].node]; }
    float* weights(uint32_t node, uint32_t /*first*/) const {
        return all_weights && links[node].first_weight >= 0 ? all_weights + links[node].first_weight : nullptr;
    }
};

inline bool same_name(const pk_node& a, const pk_node& b) {
    uint32_t length = 0;
    while (a.name[length] && a.name[length] == b.name[length]) length++;
    return a.name[length] == b.name[length];
}

inline pk_link find_partner(const pk_scene& clips, uint32_t index, const pk_scene& skeleton) {
    const pk_node& node = clips.nodes[index];
    uint32_t namesakes_before = 0, first_weight = 0;
    for (uint32_t earlier = 0; earlier < index; earlier++) namesakes_before += same_name(clips.nodes[earlier], node);
    for (uint32_t other = 0; other < skeleton.node_count; first_weight += skeleton.nodes[other++].weight_count) {
        if (!same_name(skeleton.nodes[other], node) || namesakes_before-- > 0) continue;
        const bool weights_match = node.weight_count && node.weight_count == skeleton.nodes[other].weight_count;
        return {int32_t(other), weights_match ? int32_t(first_weight) : -1};
    }
    return {-1, -1};
}

}  // namespace pk::clips

extern "C" uint32_t pk_bind(const pk_scene* clips, const pk_scene* skeleton, pk_link* links) {
    uint32_t unmatched = 0;
    for (uint32_t node = 0; node < clips->node_count; node++) {
        links[node] = pk::clips::find_partner(*clips, node, *skeleton);
        unmatched += links[node].node < 0;
    }
    return unmatched;
}

extern "C" void pk_sample_bound(const pk_clip* clip, const pk_link* links, float time, pk_playback playback,
                                pk_transform* pose, float* weights) {
    using namespace pk::clips;
    sample(LoadedClip::of(clip), time, playback, BoundPose{links, pose, weights});
}
