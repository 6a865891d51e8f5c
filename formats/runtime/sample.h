// The sampler. A `Target` says where each node's transform and weights go, or null to leave them out.
#pragma once

#include "formats/codec/real_math.h"
#include "formats/runtime/clip_rows.h"

namespace pk::clips {

inline float looped(const Grid& grid, float time) {
    const float duration = grid.end - grid.start;
    return duration > 0 ? time - round_down((time - grid.start) / duration) * duration : time;
}

inline Moment locate(const LoadedClip& clip, const PackedBatch& batch, float time) {
    const uint32_t last = batch.key_count - 1;
    if (!(time >= clip.key_time(batch, 0))) return {0, 0, 0};
    if (time >= clip.key_time(batch, last)) return {last, last, 0};
    uint32_t low = 0, high = last;
    if (lane_count > 1 && !batch.times) {
        // A short cut, which rounding spoils only next to a tick.
        const float guess = (time - clip.grid.start) * clip.grid.rate;
        const uint32_t tick = guess < float(int32_t(last)) ? uint32_t(int32_t(guess)) : 0;
        if (time >= clip.grid.time(tick) && time < clip.grid.time(tick + 1)) low = tick, high = tick + 1;
    }
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        (time >= clip.key_time(batch, middle) ? low : high) = middle;
    }
    if (built<ClipStage::key_times> && batch.interpolation == PK_STEP) return {low, low, 0};
    const float from = clip.key_time(batch, low);
    return {low, high, (time - from) / (clip.key_time(batch, high) - from)};
}

// Leaves the result in `from`. The weights sin(t a) / sin(a) are a power series in 1 - cos(a), after Eberly, "A fast
// and accurate algorithm for computing SLERP". Keys of one clip are close, so it ends after a few terms.
inline void slerp(Lanes (&from)[4], const Lanes (&to)[4], float share) {
    constexpr float negligible = 1.0f / (1 << 26);  // such a term changes no sum, so lanes do not affect each other
    const Lanes cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2] + from[3] * to[3];
    const Lanes versine = 1.0f - negate_where_negative(cosine, cosine);
    const float rest = 1 - share;
    Lanes from_term = 1.0f, to_term = 1.0f, from_sum = 1.0f, to_sum = 1.0f, bound = 1.0f;
    for (float n = 1; n < 3 || any_above(bound * versine, negligible); n++) {
        const float divisor = n * (2 * n + 1);
        from_term = from_term * (versine * ((n * n - rest * rest) / divisor));
        to_term = to_term * (versine * ((n * n - share * share) / divisor));
        from_sum = from_sum + from_term, to_sum = to_sum + to_term;
        bound = from_term + to_term;
    }
    const Lanes from_weight = from_sum * rest, to_weight = negate_where_negative(to_sum * share, cosine);
    for (uint32_t i = 0; i < 4; i++) from[i] = from[i] * from_weight + to[i] * to_weight;
}

template <class Target>
void sample_rotations(const pk_node* nodes, const PackedBatch& batch, const Moment& moment, const Target& target) {
    RowReader reader(batch, moment);
    for (uint32_t first = 0; first < batch.track_count; first += lane_count) {
        float from_values[3][lane_count] = {}, to_values[3][lane_count] = {}, unwanted[4];
        const float* rests[lane_count];
        float* results[lane_count];
        for (uint32_t lane = 0; lane < lane_count; lane++) {
            const bool filled = first + lane < batch.track_count;
            const uint32_t node = batch.nodes[filled ? first + lane : first];
            pk_transform* transform = filled ? target.transform(node) : nullptr;
            rests[lane] = nodes[node].rest.rotation;
            results[lane] = transform ? transform->rotation : unwanted;
            for (uint32_t i = 0; filled && i < 3; i++) {
                const ValuePair pair = reader.next();
                from_values[i][lane] = pair.from, to_values[i][lane] = pair.to;
            }
        }
        Lanes from[4], to[4], rest[4], rotation[4];
        for (uint32_t i = 0; i < 3; i++) from[i] = load_lanes(from_values[i]), to[i] = load_lanes(to_values[i]);
        unproject(from);
        unproject(to);
        slerp(from, to, moment.share);
        load_quaternions(rests, rest);
        multiply(rest, from, rotation);
        store_quaternions(rotation, results);
    }
}

// The pose is at rest so far.
template <class Target>
void sample_vectors(const PackedBatch& batch, const Moment& moment, const Target& target) {
    RowReader reader(batch, moment);
    for (uint32_t track = 0; track < batch.track_count; track++) {
        pk_transform* transform = target.transform(batch.nodes[track]);
        for (uint32_t i = 0; i < 3; i++) {
            const float value = reader.next().at(moment.share);
            if (!transform) continue;
            if (batch.property == PK_SCALE) {
                transform->scale[i] = value;
            } else {
                transform->translation[i] += value;
            }
        }
    }
}

template <class Target>
void sample_weights(const pk_node* nodes, const PackedBatch& batch, const Moment& moment, const Target& target) {
    RowReader reader(batch, moment);
    for (uint32_t track = 0, node = 0, first = 0; track < batch.track_count; track++) {
        for (; node < batch.nodes[track]; node++) first += nodes[node].weight_count;
        float* weights = target.weights(node, first);
        for (uint32_t i = 0; i < nodes[node].weight_count; i++) {
            const float value = reader.next().at(moment.share);
            if (weights) weights[i] = value;
        }
    }
}

inline float rest_weight(const pk_scene& scene, const pk_node& node, uint32_t index) {
    if (node.weights) return node.weights[index];
    const bool targeted = node.item >= 0 && index < scene.items[node.item].target_count;
    return targeted ? scene.items[node.item].targets[index].weight : 0;
}

template <class Target>
void write_rest_pose(const pk_scene& scene, const Target& target) {
    const pk_node* nodes = scene.nodes;
    const uint32_t node_count = scene.node_count;
    for (uint32_t node = 0; node < node_count; node++) {
        if (pk_transform* transform = target.transform(node)) *transform = nodes[node].rest;
    }
    if (!(built<SceneStage::morphs> || built<ClipStage::morph_weights>) || !target.all_weights) return;
    for (uint32_t node = 0, first = 0; node < node_count; first += nodes[node++].weight_count) {
        float* weights = target.weights(node, first);
        for (uint32_t i = 0; weights && i < nodes[node].weight_count; i++)
            weights[i] = rest_weight(scene, nodes[node], i);
    }
}

template <class Target>
void sample(const LoadedClip& clip, float time, pk_playback playback, const Target& target) {
    if (playback == PK_LOOP) time = looped(clip.grid, time);
    write_rest_pose(*clip.scene, target);
    Moment moment = {};
    for (uint32_t index = 0; index < clip.batch_count; index++) {
        const PackedBatch& batch = clip.batches[index];
        if (index == 0 || batch.times != clip.batches[index - 1].times) moment = locate(clip, batch, time);
        if (batch.property == PK_ROTATION) {
            sample_rotations(clip.scene->nodes, batch, moment, target);
        } else if (built<ClipStage::morph_weights> && batch.property == PK_MORPH_WEIGHTS) {
            sample_weights(clip.scene->nodes, batch, moment, target);
        } else {
            sample_vectors(batch, moment, target);
        }
    }
}

}  // namespace pk::clips
