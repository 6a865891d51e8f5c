// The sampler. A `Target` says whether and where each node's transform and weights go.
#pragma once

#include "formats/codec/real_math.h"
#include "formats/runtime/clip_rows.h"

#ifndef PK_ANIMATED_PROPERTIES  // a bit for each pk_property that a clip may have; a specialised decoder knows them
#define PK_ANIMATED_PROPERTIES 31
#endif

namespace pk::clips {

template <pk_property property>
bool animates(const PackedBatch& batch) {
    constexpr uint32_t possible = PK_ANIMATED_PROPERTIES;
    return possible >> property & 1 && (possible == 1 << property || batch.property == property);
}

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

// Leaves the result in the first end. The weights sin(t a) / sin(a) are a power series in 1 - cos(a), after Eberly, "A
// fast and accurate algorithm for computing SLERP". Keys of one clip are close, so it ends after a few terms.
inline void slerp(Lanes (&ends)[2][4], float share) {
    constexpr float negligible = 1.0f / (1 << 26);  // such a term changes no sum, so lanes do not affect each other
    Lanes cosine = ends[0][0] * ends[1][0];
    PK_UNROLLED for (uint32_t i = 1; i < 4; i++) cosine = cosine + ends[0][i] * ends[1][i];
    const Lanes versine = 1.0f - negate_where_negative(cosine, cosine);
    const float rest = 1 - share;
    Lanes from_term = 1.0f, to_term = 1.0f, from_sum = 1.0f, to_sum = 1.0f;
    float n = 1;
    do {
        const Lanes factor = versine * (1 / (n * (2 * n + 1)));
        from_term = from_term * (factor * (n * n - rest * rest));
        to_term = to_term * (factor * (n * n - share * share));
        from_sum = from_sum + from_term, to_sum = to_sum + to_term;
    } while (++n < 3 || any_above((from_term + to_term) * versine, negligible));
    const Lanes from_weight = from_sum * rest, to_weight = negate_where_negative(to_sum * share, cosine);
    PK_UNROLLED for (uint32_t i = 0; i < 4; i++) ends[0][i] = ends[0][i] * from_weight + ends[1][i] * to_weight;
}

#ifdef PK_ONE_LANE

template <class Target>
void sample_rotations(const pk_node* nodes, const PackedBatch& batch, RowReader& reader, float share,
                      const Target& target) {
    for (uint32_t track = 0; track < batch.track_count; track++) {
        float ends[2][4];
        for (uint32_t i = 0; i < 3; i++) reader.next(ends[0][i], ends[1][i]);
        for (float(&end)[4] : ends) unproject(end);
        slerp(ends, share);
        const uint32_t node = batch.nodes[track];
        if (target.has(node)) multiply(nodes[node].rest.rotation, ends[0], target.transform(node).rotation);
    }
}

#else

template <class Target>
void sample_rotations(const pk_node* nodes, const PackedBatch& batch, RowReader reader, float share,
                      const Target& target) {
    // Reading the rows well ahead of the arithmetic keeps a processor from waiting on either.
    constexpr uint32_t rotations_read_ahead = 64;
    float values[2][3][rotations_read_ahead], unwanted[4];
    for (uint32_t first = 0; first < batch.track_count; first += lane_count) {
        const uint32_t left = batch.track_count - first, place = first % rotations_read_ahead;
        if (place == 0) {
            const uint32_t in_whole_lanes = (left + lane_count - 1) / lane_count * lane_count;
            const uint32_t count = in_whole_lanes < rotations_read_ahead ? in_whole_lanes : rotations_read_ahead;
            for (uint32_t track = 0; track < count; track++) {
                PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
                    float from = 0, to = 0;
                    if (track < left) reader.next(from, to);
                    values[0][i][track] = from, values[1][i][track] = to;
                }
            }
        }
        const float* rests[lane_count];
        float* results[lane_count];
        PK_UNROLLED for (uint32_t lane = 0; lane < lane_count; lane++) {
            const uint32_t node = batch.nodes[first + (lane < left ? lane : 0)];
            rests[lane] = nodes[node].rest.rotation;
            results[lane] = lane < left && target.has(node) ? target.transform(node).rotation : unwanted;
        }
        Lanes ends[2][4], rest[4], rotation[4];
        PK_UNROLLED for (uint32_t end = 0; end < 2; end++) {
            PK_UNROLLED for (uint32_t i = 0; i < 3; i++) ends[end][i] = load_lanes(&values[end][i][place]);
            unproject(ends[end]);
        }
        slerp(ends, share);
        load_quaternions(rests, rest);
        multiply(rest, ends[0], rotation);
        store_quaternions(rotation, results);
    }
}

#endif

// The pose is at rest so far.
template <class Target>
void sample_vectors(const PackedBatch& batch, RowReader& reader, float share, const Target& target) {
    for (uint32_t track = 0; track < batch.track_count; track++) {
        const uint32_t node = batch.nodes[track];
        PK_UNROLLED for (uint32_t i = 0; i < 3; i++) {
            const float value = reader.next_at(share);
            if (!target.has(node)) continue;
            if (animates<PK_SCALE>(batch)) {
                target.transform(node).scale[i] = value;
            } else {
                target.transform(node).translation[i] += value;
            }
        }
    }
}

template <class Target>
void sample_weights(const pk_node* nodes, const PackedBatch& batch, RowReader& reader, float share,
                    const Target& target) {
    for (uint32_t track = 0, node = 0, first = 0; track < batch.track_count; track++) {
        for (; node < batch.nodes[track]; node++) first += nodes[node].weight_count;
        float* weights = target.weights(node, first);
        for (uint32_t i = 0; i < nodes[node].weight_count; i++) {
            const float value = reader.next_at(share);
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
        if (target.has(node)) target.transform(node) = nodes[node].rest;
    }
    if (!(built<SceneStage::morphs> || built<ClipStage::morph_weights>) || !target.all_weights) return;
    for (uint32_t node = 0, first = 0; node < node_count; first += nodes[node++].weight_count) {
        float* weights = target.weights(node, first);
        if (!weights) continue;
        for (uint32_t i = 0; i < nodes[node].weight_count; i++) weights[i] = rest_weight(scene, nodes[node], i);
    }
}

template <class Target>
void sample(const LoadedClip& clip, float time, pk_playback playback, const Target& target) {
    if (playback == PK_LOOP) time = looped(clip.grid, time);
    write_rest_pose(*clip.scene, target);
    Moment moment = {};
    for (uint32_t index = 0; index < clip.batch_count; index++) {
        const PackedBatch& batch = clip.batches[index];
        // A build for size spends the time to find the same moment again.
        if (lane_count == 1 || index == 0 || batch.times != clip.batches[index - 1].times)
            moment = locate(clip, batch, time);
        RowReader reader(batch, moment);
        if (animates<PK_ROTATION>(batch)) {
            sample_rotations(clip.scene->nodes, batch, reader, moment.share, target);
        } else if (animates<PK_TRANSLATION>(batch) || animates<PK_SCALE>(batch)) {
            sample_vectors(batch, reader, moment.share, target);
        } else if (built<ClipStage::morph_weights> && animates<PK_MORPH_WEIGHTS>(batch)) {
            sample_weights(clip.scene->nodes, batch, reader, moment.share, target);
        }
    }
}

}  // namespace pk::clips
