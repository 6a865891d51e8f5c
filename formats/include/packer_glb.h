/* packer_glb.h: a loaded scene as a GLB file, for any engine that reads glTF. This header is C99 and is its own manual.
 *
 *     pk_need need = pk_glb_need(&file, scene, NULL);
 *     pk_memory memory = {malloc(need.kept + need.scratch), need.kept + need.scratch, NULL, 0};
 *     pk_glb glb;
 *     if (pk_write_glb(&file, scene, NULL, &memory, &glb) != PK_OK) ...
 *     engine_load_glb(glb.bytes, glb.size);
 *
 * It is the writer of `packer unpack`, whose page lists what changes to make glTF valid. Nodes, skins, materials and
 * clips keep their order and their indices, and what is added comes after them. The frames of geometry caches, and the
 * motion of recipes, become morph targets. Images that a recipe draws, and those of PK_TEXELS, become PNG. A terrain
 * becomes a mesh of its patch, and each scattered copy and each particle a node.
 *
 * The result points to nothing in the scene or the file, except for the names in its notes. Untrusted bytes are safe.
 */
#ifndef PACKER_GLB_H
#define PACKER_GLB_H

#include "packer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A file for one of the scene's images: one that is stored apart, or in a format that your engine reads. */
typedef struct pk_glb_image {
    const void* data; /* NULL keeps the scene's own */
    size_t size;
    const char* uri; /* NULL, or a path in UTF-8 by which the GLB refers to the image instead of holding it */
} pk_glb_image;

typedef struct pk_glb_options {
    /* NULL, or one for each image. By default an image that is stored apart is referred to by its own `uri`. */
    const pk_glb_image* images;
    /* NULL, or a byte for each geometry cache: 1 leaves its frames out, for a program that plays it with pk_play. */
    const uint8_t* played_caches;
    /* By default a clip has a channel at rest for each property that only other clips of its rig move, as many engines
     * would leave that where the last clip put it. 1 leaves those out, for an engine that resets what a clip does not
     * move, or to play clips in layers. */
    uint32_t sparse_clips;
    /* 1 writes the copies of each `scatter` as one node with EXT_mesh_gpu_instancing, unless they are lines. */
    uint32_t instanced_copies;
    /* 1 leaves emitters out, for a program that plays them with pk_particle_points. */
    uint32_t played_particles;
    /* Unless `patch_size` is 0, the x, z and side of the square of each terrain, in the place of its author's. */
    float patch_center[2], patch_size;
} pk_glb_options;

/* What glTF could not hold as the file has it. The name is that of the image, attribute or item. */
typedef enum pk_glb_change {
    PK_GLB_TRIANGULATED,      /* a mesh had larger faces */
    PK_GLB_COLORS_CLAMPED,    /* a mesh had vertex colours outside 0 to 1 */
    PK_GLB_INTEGERS_ROUNDED,  /* an attribute had integers above 2^24 */
    PK_GLB_IMAGE_LEFT_OUT,    /* it has no file, or one of PK_OTHER_FORMAT */
    PK_GLB_CLIP_DELAYED,      /* it started before 0 */
    PK_GLB_WEIGHTS_LEFT_OUT,  /* a clip drove morph targets that are not there */
    PK_GLB_MOTION_TOO_FAST,   /* an `animate` changes faster than any keys can follow */
    PK_GLB_MOTION_CUT_SHORT,  /* morph targets hold only the first `amount` seconds of an `animate` */
    PK_GLB_FEWER_FRAMES,      /* a cloth has only `amount` frames a second */
    PK_GLB_FIXED_LENS,        /* a camera's field of view changes; it stays as it starts */
    PK_GLB_COARSER_GROUND,    /* a terrain's patch is so large that its cells are `amount` wide */
    PK_GLB_FEWER_COPIES,      /* a `scatter` of this item keeps only `amount` copies, which may be none */
    PK_GLB_FEWER_PARTICLES,   /* an emitter keeps only `amount` particles */
    PK_GLB_PARTICLES_DIMMED,  /* their colours were over 1 */
    PK_GLB_PARTICLES_TOO_FAST /* they move faster than their keys can follow */
} pk_glb_change;

typedef struct pk_glb_note {
    const char* name;
    pk_glb_change change;
    float amount;
} pk_glb_note;

/* All of it lies in the `kept` memory. */
typedef struct pk_glb {
    const uint8_t* bytes; /* aligned to 4 bytes */
    size_t size;
    const int32_t* meshes; /* for each item, its index among glTF's meshes, or -1. No node shows a coarser level */
    const pk_glb_note* notes;
    uint32_t note_count;
} pk_glb;

/* Enough memory for pk_write_glb, found without doing its work; none if that would not fit a size_t. It is a few
 * times what is used, and the rest is never touched. `options` may be NULL. */
pk_need pk_glb_need(const pk_file* file, const pk_scene* scene, const pk_glb_options* options);

/* All the scene's items must be loaded, as by pk_load. PK_TOO_LARGE means that the GLB would pass 4 GB, and
 * PK_TOO_MUCH_WORK that its recipes would take more than PK_MAX_RECIPE_STEPS. A patch that no chunks cover is
 * PK_BAD_ARGUMENT. */
pk_status pk_write_glb(const pk_file* file, const pk_scene* scene, const pk_glb_options* options,
                       const pk_memory* memory, pk_glb* glb);

#ifdef __cplusplus
}
#endif

#endif
