/* packer_cache.h: play geometry caches, such as baked cloth. This header is C99 and is its own manual.
 *
 *     pk_need need = pk_player_need(&file, scene, 0);
 *     pk_memory memory = {malloc(need.kept + need.scratch), need.kept + need.scratch, NULL, 0};
 *     pk_player* player;
 *     if (pk_start_player(&file, scene, 0, &memory, &player) != PK_OK) ...
 *     each frame:
 *         pk_play(player, scene->items[player->takes[0].clip].clip, time, PK_LOOP, positions, normals);
 *
 * A cache moves the vertices of some nodes' meshes during some clips. A load leaves it in the file's bytes, and a
 * player decodes it as it goes, so the player's memory holds two frames however many there are.
 *
 * A player changes as it plays: give each thread, and each object that is at another time, one of its own. Untrusted
 * bytes are safe, and the work of a call is in proportion to the player's memory. */
#ifndef PACKER_CACHE_H
#define PACKER_CACHE_H

#include "packer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A primitive that a cache moves. Draw it with its own indices and other attributes. */
typedef struct pk_cache_part {
    const pk_primitive* primitive;
    uint32_t node;
    uint32_t first_vertex; /* where its vertices start in the arrays that the player fills */
} pk_cache_part;

/* The frames of a cache in one clip. There are none if the joints that the encoder found say it all. */
typedef struct pk_take {
    uint32_t clip; /* an item */
    uint32_t first_frame, frame_count;
    pk_interpolation interpolation;
} pk_take;

typedef struct pk_player {
    const pk_cache_part* parts; /* all primitives of each of its nodes, in turn */
    const pk_take* takes;
    uint32_t part_count, take_count;
    uint32_t vertex_count, frame_count; /* of all parts, and of all takes */
} pk_player;                            /* the runtime's own data follows, so use a player only through its pointer */

uint32_t pk_cache_count(const pk_file* file, const pk_scene* scene);

/* The memory for a player of cache `index`; none if pk_start_player will refuse it. */
pk_need pk_player_need(const pk_file* file, const pk_scene* scene, uint32_t index);

/* The cache's meshes and clips must have been loaded with the scene, as pk_load does. The file's bytes and the scene
 * must outlive the player. */
pk_status pk_start_player(const pk_file* file, const pk_scene* scene, uint32_t index, const pk_memory* memory,
                          pk_player** player);

/* Writes 3 floats for each vertex to `positions` and, unless it is NULL, to `normals`: in the scene's space, as they
 * are at `time` of any clip of the scene, or at rest if `clip` is NULL. The error that the file was packed with holds
 * at each frame. Normals come from the faces; they are smooth except where the mesh's own normals have a crease.
 *
 * Going forward decodes each frame once. Going back, or far ahead, starts again from the last key frame. */
void pk_play(pk_player* player, const pk_clip* clip, float time, pk_playback playback, float* positions,
             float* normals);

/* For engines that blend and skin by themselves: the vertices of one frame, in the space of their primitive's own and
 * before any skin, like those of a morph target at full weight. `frame < player->frame_count`. */
void pk_read_frame(pk_player* player, uint32_t frame, float* positions, float* normals);

/* On the clock of its take's clip. */
float pk_frame_time(const pk_player* player, uint32_t frame);

#ifdef __cplusplus
}
#endif

#endif
