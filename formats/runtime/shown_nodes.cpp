// Which nodes are drawn. It is apart from the sampler, so that a program that never asks pays nothing.
#include "formats/runtime/sample.h"

namespace pk::clips {

inline void sample_visibility(const LoadedClip& clip, float time, pk_playback playback, uint8_t* visible) {
    if (playback == PK_LOOP) time = looped(clip.grid, time);
    for (uint32_t index = 0; index < clip.batch_count; index++) {
        const PackedBatch& batch = clip.batches[index];
        if (batch.property != PK_VISIBILITY) continue;
        RowReader reader(batch, locate(clip, batch, time));
        for (uint32_t track = 0; track < batch.track_count; track++)
            visible[batch.nodes[track]] = reader.next_at(0) != 0;
    }
}

}  // namespace pk::clips

// Files state the memory that 64-bit nodes of this size take.
static_assert(sizeof(pk_node) <= 112);

extern "C" void pk_shown_nodes(const pk_scene* scene, const pk_clip* clip, float time, pk_playback playback,
                               uint8_t* shown) {
    using namespace pk::clips;
    for (uint32_t node = 0; node < scene->node_count; node++) shown[node] = !scene->nodes[node].hidden;
    if (pk::built<pk::ClipStage::visibility> && clip) sample_visibility(LoadedClip::of(clip), time, playback, shown);
    for (uint32_t node = 0; node < scene->node_count; node++) {
        if (const int32_t parent = scene->nodes[node].parent; parent >= 0) shown[node] &= shown[parent];
    }
}
