// From a cache's frames to the vertices at a time.
#include "formats/extras/cache/player.h"
#include "formats/extras/geometry.h"
#include "formats/runtime/lanes.h"
#include "packer_pose.h"

namespace pk::cache {
namespace {

using namespace geometry;

// The offsets of two frames, and how far it is from the first to the second. There are none outside a take.
struct Blend {
    const float *from, *to;
    float share;
};

float wrapped(const pk_clip& clip, float time) {
    const float length = clip.end - clip.start;
    return length > 0 ? time - length * round_down((time - clip.start) / length) : time;
}

Blend blend_at(Player& player, uint32_t take_index, float time) {
    const pk_take& take = player.takes[take_index];
    const Timeline& timeline = player.timelines[take_index];
    uint32_t frame = 0;  // the last one that is not after `time`, or the first
    for (uint32_t end = take.frame_count; end - frame > 1;) {
        const uint32_t middle = frame + (end - frame) / 2;
        (timeline.time_of(middle) <= time ? frame : end) = middle;
    }
    const float* from = player.frames.offsets_of(take.first_frame + frame);
    const float before = timeline.time_of(frame);
    if (take.interpolation == PK_STEP || frame + 1 == take.frame_count || !(time > before)) return {from, from, 0};
    return {from, player.frames.offsets_of(take.first_frame + frame + 1),
            (time - before) / (timeline.time_of(frame + 1) - before)};
}

Blend blend_at(Player& player, const pk_clip* clip, float time) {
    for (uint32_t index = 0; index < player.take_count; index++) {
        const pk_take& take = player.takes[index];
        if (take.frame_count && player.scene->items[take.clip].clip == clip) return blend_at(player, index, time);
    }
    return {};
}

// A vector of four spills into the next vertex, so the last one goes by itself.
void add_offsets(const Blend blend, const float* rest, const uint32_t* points, size_t count, float* positions) {
    using namespace clips;
    if (count == 0) return;
    const Lanes share = blend.share;
    for (size_t vertex = 0; vertex < count - 1; vertex++) {
        for (size_t axis = 0, first = 3 * size_t(points[vertex]); axis < 3; axis += lane_count) {
            const Lanes from = load_lanes(blend.from + first + axis), to = load_lanes(blend.to + first + axis);
            store_lanes(load_lanes(rest + 3 * vertex + axis) + (from + (to - from) * share),
                        positions + 3 * vertex + axis);
        }
    }
    const size_t last = 3 * (count - 1), first = 3 * size_t(points[count - 1]);
    store(vector_at(rest + last) + lerp(vector_at(blend.from + first), vector_at(blend.to + first), blend.share),
          positions + last);
}

void deform(const Player& player, const Blend& blend, float* positions) {
    for (const pk_cache_part* part = player.parts; part != player.parts + player.part_count; part++) {
        const float* rest = static_cast<const float*>(part->primitive->attributes[0].values);
        const size_t count = part->primitive->vertex_count;
        float* const own = positions + 3 * size_t(part->first_vertex);
        if (blend.from) {
            add_offsets(blend, rest, player.point_of_vertex + part->first_vertex, count, own);
        } else {
            for (size_t i = 0; i < 3 * count; i++) own[i] = rest[i];
        }
    }
}

void map_points(const Affine map, float* positions, size_t count) {
    const auto is_zero = [](const Vector& v) { return v.x == 0 && v.y == 0 && v.z == 0; };
    if (is_zero(map.x - no_change.x) && is_zero(map.y - no_change.y) && is_zero(map.z - no_change.z) &&
        is_zero(map.origin))
        return;
    for (size_t i = 0; i < count; i++) store(map_point(map, vector_at(positions + 3 * i)), positions + 3 * i);
}

// pk_skin_vertices for positions alone, without its branches on weights. A loaded mesh's joints are all in its skin.
void skin_points(const pk_primitive& primitive, const float* palette, float* positions) {
    using namespace clips;
    const pk_attribute *joints = pk_find_attribute(&primitive, PK_JOINTS, 0, -1),
                       *weights = pk_find_attribute(&primitive, PK_WEIGHTS, 0, -1);
    if (!joints || !weights || joints->width != weights->width) return;
    const size_t width = joints->width;
    const uint32_t* joint = static_cast<const uint32_t*>(joints->values);
    const float* weight = static_cast<const float*>(weights->values);
    for (float* const end = positions + 3 * size_t(primitive.vertex_count); positions != end; positions += 3) {
        float placed[4];
        for (size_t axis = 0; axis < 3; axis += lane_count) {
            Lanes columns[4] = {0.0f, 0.0f, 0.0f, 0.0f};
            for (size_t link = 0; link < width; link++) {
                const float* matrix = palette + 16 * size_t(joint[link]) + axis;
                PK_UNROLLED for (size_t i = 0; i < 4; i++) columns[i] =
                    columns[i] + load_lanes(matrix + 4 * i) * weight[link];
            }
            store_lanes(columns[0] * positions[0] + columns[1] * positions[1] + columns[2] * positions[2] + columns[3],
                        placed + axis);
        }
        store(vector_at(placed), positions);
        joint += width, weight += width;
    }
}

void place_in_scene(const Player& player, float* positions) {
    const pk_scene& scene = *player.scene;
    int32_t posed_skin = -1;
    for (const pk_cache_part* part = player.parts; part != player.parts + player.part_count; part++) {
        const pk_node& node = scene.nodes[part->node];
        float* const own = positions + 3 * size_t(part->first_vertex);
        const double* origin = scene.items[node.item].mesh->origin;
        Affine map = no_change;
        map.origin = {float(origin[0]), float(origin[1]), float(origin[2])};
        if (node.skin < 0) map = affine_at(player.world + 16 * size_t(part->node)) * map;
        map_points(map, own, part->primitive->vertex_count);
        if (node.skin < 0) continue;
        const pk_skin& skin = scene.skins[node.skin];
        if (posed_skin != node.skin) pk_skinning_matrices(&skin, player.world, player.palette);
        posed_skin = node.skin;
        skin_points(*part->primitive, player.palette, own);
    }
}

}  // namespace
}  // namespace pk::cache

extern "C" void pk_play(pk_player* player, const pk_clip* clip, float time, pk_playback playback, float* positions,
                        float* normals) {
    using namespace pk::cache;
    if constexpr (!pk::built<pk::SceneStage::caches>) return;
    Player& own = static_cast<Player&>(*player);
    if (clip && playback == PK_LOOP) time = wrapped(*clip, time);
    if (clip) pk_sample(clip, time, PK_CLAMP, own.pose, nullptr);
    pk_local_to_world(own.scene, clip ? own.pose : nullptr, own.world);
    deform(own, blend_at(own, clip, time), positions);
    place_in_scene(own, positions);
    if (normals) make_normals(own, positions, own.world, normals);
}

extern "C" void pk_read_frame(pk_player* player, uint32_t frame, float* positions, float* normals) {
    using namespace pk::cache;
    if constexpr (!pk::built<pk::SceneStage::caches>) return;
    Player& own = static_cast<Player&>(*player);
    const float* offsets = frame < own.frame_count ? own.frames.offsets_of(frame) : nullptr;
    deform(own, {offsets, offsets, 0}, positions);
    if (normals) make_normals(own, positions, nullptr, normals);
}

extern "C" float pk_frame_time(const pk_player* player, uint32_t frame) {
    for (uint32_t index = 0; index < player->take_count; index++) {
        const uint32_t own = frame - player->takes[index].first_frame;
        if (own < player->takes[index].frame_count)
            return static_cast<const pk::cache::Player*>(player)->timelines[index].time_of(own);
    }
    return 0;
}
