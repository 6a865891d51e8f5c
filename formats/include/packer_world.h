/* packer_world.h: scattered copies, endless terrain and particles from recipes. This header is C99 and is their manual.
 *
 * As in packer_recipe.h, these functions allocate nothing and only read the recipe, so any number of threads may share
 * one. Each result depends on the arguments alone, and is the same on every platform. Chunks and particles take up
 * to 56 KB of stack, except in a build for size. */
#ifndef PACKER_WORLD_H
#define PACKER_WORLD_H

#include "packer_recipe.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Scattered copies -------------------------------------------------------------------------------------------- */

/* The copies of one `scatter`: draw `scene->items[item].mesh`, unless that is NULL, once with each transform. No node
 * shows that item. */
typedef struct pk_instances {
    const pk_transform* transforms; /* in the space of the surface that they stand on */
    uint32_t count;
    uint32_t item;
} pk_instances;

/* What stands on a PK_STREWN_MESH: `*count` lists, one for each `scatter`. Other recipes have none. */
const pk_instances* pk_scatters(const pk_recipe* recipe, uint32_t* count);

/* ---- Terrain -----------------------------------------------------------------------------------------------------
 *
 *     const pk_terrain* terrain = pk_terrain_of(recipe);
 *     each frame:
 *         uint32_t count = pk_list_chunks(recipe, eye, distance, 1, wanted, capacity);
 *         for each i < count:
 *             if you do not have the chunk at wanted[i].place, then on any thread:
 *                 pk_make_chunk(recipe, &wanted[i].place, malloc(terrain->chunk_size), &chunk);
 *             draw its vertices with pk_chunk_indices(wanted[i].coarser, indices)
 *
 * A list fits together only as a whole, so draw the last complete one until all chunks of the next are made.
 *
 * A terrain is in world space, with y up. It has no mesh and no node. */

#define PK_CHUNK_CELLS 64      /* along each side */
#define PK_CHUNK_VERTICES 4225 /* 65 x 65 */
#define PK_CHUNK_INDICES 24576 /* at most */
#define PK_MAX_CHUNK_LEVEL 20
#define PK_TERRAIN_LAYERS 4

typedef struct pk_terrain_scatter {
    uint32_t item;   /* whose mesh it copies */
    uint32_t levels; /* chunks of a lower level than this have its copies */
} pk_terrain_scatter;

/* The ground's colour is the sum, over the layers, of the vertex's weight x the layer's colour x the layer's pattern.
 * The patterns are the red, green, blue and alpha of one texture, read as linear, at (x, z) / `tile` and repeated in
 * mirror image, so that they need not tile. */
typedef struct pk_terrain {
    size_t chunk_size;                  /* bytes of memory for pk_make_chunk */
    float cell;                         /* the distance between vertices at level 0; each level doubles it */
    float colors[PK_TERRAIN_LAYERS][3]; /* linear */
    int32_t patterns;                   /* the item whose recipe draws that texture, unless that is NULL; or -1 */
    float tile;
    float patch_center[2], patch_size; /* x, z and side of the square that its author chose for pk_write_glb */
    uint32_t scatter_count;
    const pk_terrain_scatter* scatters; /* in the recipe's order */
} pk_terrain;

/* NULL unless the recipe is a PK_TERRAIN. */
const pk_terrain* pk_terrain_of(const pk_recipe* recipe);

typedef struct pk_terrain_vertex {
    float position[3];
    float normal[3];                  /* of the height formula itself, so the same at every level */
    float weights[PK_TERRAIN_LAYERS]; /* they sum to 1 */
} pk_terrain_vertex;

/* The ground at one point, for walking or falling on it. */
pk_status pk_sample_terrain(const pk_recipe* recipe, float x, float z, pk_terrain_vertex* ground);

/* A chunk covers x to x + 1 and z to z + 1, in units of `cell * PK_CHUNK_CELLS << level`. */
typedef struct pk_chunk_place {
    int32_t x, z;
    uint32_t level;
} pk_chunk_place;

/* All of it lies in the memory that it was made in. */
typedef struct pk_chunk {
    const pk_terrain_vertex* vertices; /* PK_CHUNK_VERTICES, in rows of rising x, by rising z */
    const pk_instances* scatters;      /* one for each of the terrain's. */
    float lowest, highest;             /* of its vertices */
} pk_chunk;

/* `memory` has `chunk_size` bytes, aligned to 8. A vertex or a copy has the same bits in each chunk that has it.
 * Positions are floats, so they are as fine as a cell for 2^24 cells from the origin. A chunk that reaches past 2^30
 * cells is PK_BAD_ARGUMENT. */
pk_status pk_make_chunk(const pk_recipe* recipe, const pk_chunk_place* place, void* memory, pk_chunk* chunk);

/* Writes a chunk's triangles, and returns the number of indices. `coarser` says by how many levels the neighbours
 * towards -x, +x, -z and +z are coarser, from 0 to 6. Along such a side it uses only the vertices that the neighbour
 * has too, which leaves no crack. The triangles serve any chunk of any terrain. */
uint32_t pk_chunk_indices(const uint8_t coarser[4], uint16_t* indices);

typedef struct pk_wanted_chunk {
    pk_chunk_place place;
    uint8_t coarser[4]; /* each 0 or 1, so 16 index buffers serve all */
} pk_wanted_chunk;

/* Lists chunks that cover, without overlap, all ground within `distance` of `eye` along x and z, the finest first. Each
 * level reaches at least 2 * `detail` of its chunks beyond the eye, and has at most 3 * (2 * detail + 1)^2 of them; the
 * finest a third more. `detail` is from 1 to 64. Levels that are too fine for the eye's height above the ground are
 * left out. It returns how many chunks there are, and writes up to `capacity` of them. */
uint32_t pk_list_chunks(const pk_recipe* recipe, const float eye[3], float distance, uint32_t detail,
                        pk_wanted_chunk* chunks, uint32_t capacity);

/* ---- Particles ---------------------------------------------------------------------------------------------------
 *
 * An emitter has no state: ask for any time, in any order. With PK_LOOP, each particle is born again every
 * `recipe->duration` seconds, and always has been. With PK_CLAMP it lives once, which suits a burst. Particles come in
 * the order of their indices, in world space. An emitter has no mesh and no node. */

typedef struct pk_emitter {
    uint32_t count;   /* of its particles, living or not */
    int32_t material; /* which their colours multiply */
} pk_emitter;

/* Its `count` is 0 unless the recipe is of PK_PARTICLES. */
pk_emitter pk_emitter_of(const pk_recipe* recipe);

typedef struct pk_particle {
    float position[3];
    float size;     /* its width, never negative */
    float color[4]; /* linear, with alpha. Red, green and blue may be over 1 */
    float age;      /* seconds */
    uint32_t index;
} pk_particle;

/* Writes the particles that live at `time`, and returns their number. `points` has room for the emitter's `count`. */
uint32_t pk_particle_points(const pk_recipe* recipe, float time, pk_playback playback, pk_particle* points);

typedef struct pk_sprite_corner {
    float position[3];
    float uv[2];
    uint8_t color[4]; /* linear, and clamped to 1 */
} pk_sprite_corner;

/* The same as squares that face a camera with these unit vectors: four corners each, counter-clockwise from the top
 * left, so its triangles are 0, 1, 2 and 0, 2, 3. It returns the number of squares. `corners` has room for four times
 * the emitter's `count`. */
uint32_t pk_particle_sprites(const pk_recipe* recipe, float time, pk_playback playback, const float right[3],
                             const float up[3], pk_sprite_corner* corners);

#ifdef __cplusplus
}
#endif

#endif
