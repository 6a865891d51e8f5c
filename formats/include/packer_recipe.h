/* packer_recipe.h: what recipes compute after loading. This header is C99 and is their manual.
 *
 * A recipe's mesh is made by pk_load, and is in `item->mesh` like any other. What depends on a resolution or on time is
 * made on request, from `item->recipe`: textures, camera paths, vertex animation, and cloth and hair.
 *
 * These functions allocate nothing and only read the recipe, so any number of threads may share one. Each returns
 * PK_BAD_ARGUMENT, and writes nothing, if the recipe is of another kind. Results are the same on every platform with
 * IEEE 754 floats, if the compiler does not fuse multiplications with additions. */
#ifndef PACKER_RECIPE_H
#define PACKER_RECIPE_H

#include "packer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A recipe that would pass one of these limits is refused before its work starts. */
#define PK_MAX_RECIPE_VERTICES 16777216    /* in a mesh, counting one for each corner of each face */
#define PK_MAX_RECIPE_PIXELS 67108864      /* in a texture: 8192 x 8192 */
#define PK_MAX_RECIPE_STEPS 17179869184.0f /* in a load or a call: 2^34, each about one operation of a formula */

typedef enum pk_recipe_kind {
    PK_STILL_MESH, /* there is nothing more to compute */
    PK_ANIMATED_MESH,
    PK_CLOTH, /* or hair */
    PK_TEXTURE,
    PK_CAMERA_PATH,
    PK_STREWN_MESH, /* this and the next two are the subject of packer_world.h */
    PK_TERRAIN,
    PK_PARTICLES
} pk_recipe_kind;

struct pk_recipe {
    pk_recipe_kind kind;
    uint32_t vertex_count;  /* of all the mesh's primitives together */
    uint32_t joint_count;   /* of the mesh's skin, or 0 */
    uint32_t width, height; /* the resolution that a texture's author chose */
    float duration;         /* seconds: of a camera path, or of one cycle of an animated mesh or an emitter */
    size_t cloth_size;      /* bytes of state that a cloth needs */
};                          /* the runtime's own data follows, so use a recipe only through its pointer */

/* ---- Textures ---------------------------------------------------------------------------------------------------- */

/* Draws a texture at any resolution within the limits: `width * height` pixels of red, green, blue and alpha bytes, top
 * row first. An image with `item >= 0` is drawn by `scene->items[item].recipe`. A normal map has glTF's convention. */
pk_status pk_draw_texture(const pk_recipe* recipe, uint32_t width, uint32_t height, uint8_t* pixels);

/* The texture that a material has from a recipe's `height_map`, or NULL. Its image is grey and linear: white is the
 * highest point of the relief, and black lies `strength` below that, in units of UV. For parallax, a ray from the eye,
 * `view` in tangent space, moves by `strength * view.xy / view.z` across the UVs on its way from white to black. */
const pk_texture* pk_find_height_map(const pk_scene* scene, const pk_material* material);

/* ---- Camera paths ------------------------------------------------------------------------------------------------ */

typedef struct pk_camera {
    float position[3];
    float forward[3], up[3]; /* of unit length, and at right angles */
    float field_of_view;     /* vertical, in radians */
} pk_camera;

/* The camera at `time`. Before the first key and after the last, it holds still. */
pk_status pk_sample_camera(const pk_recipe* recipe, float time, pk_camera* camera);

/* ---- Vertex animation -------------------------------------------------------------------------------------------- */

/* Writes the mesh at `time`, before any skinning: 3 floats of position and, unless `normals` is NULL, 3 of normal for
 * each of `recipe->vertex_count` vertices. They are those of the first primitive, then of the second, and so on. */
pk_status pk_animate_vertices(const pk_recipe* recipe, float time, float* positions, float* normals);

/* ---- Cloth and hair ----------------------------------------------------------------------------------------------
 *
 *     void* state = malloc(recipe->cloth_size);
 *     pk_cloth_reset(recipe, state, matrices);
 *     each frame:
 *         pk_cloth_step(recipe, state, matrices, seconds, NULL);
 *         pk_cloth_vertices(recipe, state, positions, normals);
 *
 * `state` is aligned like a float, and holds no pointers: copy it to save a moment. `matrices` has a skinning matrix of
 * 16 floats for each of `recipe->joint_count` joints, or one matrix if that is 0; NULL means the rest pose. Pinned
 * vertices and colliders follow them. The cloth comes out in the space that they map to: do not skin it again. */

/* Puts the cloth at rest in this pose. Call it first, and after a cut. */
pk_status pk_cloth_reset(const pk_recipe* recipe, void* state, const float* matrices);

/* Advances by `seconds`, to the pose `matrices`. The simulation ticks at a fixed rate of its own, so it behaves alike
 * at any frame rate; of a frame longer than a quarter of a second, it simulates a quarter. `wind` is NULL, or 3 floats
 * in units a second that add to the recipe's own wind. */
pk_status pk_cloth_step(const pk_recipe* recipe, void* state, const float* matrices, float seconds, const float* wind);

/* Writes the vertices as pk_animate_vertices does. */
pk_status pk_cloth_vertices(const pk_recipe* recipe, const void* state, float* positions, float* normals);

#ifdef __cplusplus
}
#endif

#endif
