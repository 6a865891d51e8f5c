/* packer_pose.h: from sampled poses to moving vertices. This header is C99 and is its own manual.
 *
 *     pk_sample(walk, time, PK_LOOP, pose, NULL);
 *     pk_sample(run, time, PK_LOOP, other, NULL);
 *     pk_blend(pose, other, speed, NULL, scene->node_count);
 *     pk_local_to_world(scene, pose, world);
 *     pk_skinning_matrices(skin, world, palette);
 *     pk_skin_vertices(primitive, palette, skin->joint_count, NULL, &posed);
 *
 * A pose has a pk_transform for each node of a scene, and "world" is that scene's space. A matrix is 16 floats,
 * column-major. The caller owns every array, and the functions keep no state, so any thread may call them.
 *
 * Each section is optional: a program links only what it calls. */
#ifndef PACKER_POSE_H
#define PACKER_POSE_H

#include "packer.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Local to world ---------------------------------------------------------------------------------------------- */

/* The pose, and unless `weights` is NULL the morph weights, of a scene that no clip moves. */
void pk_rest_pose(const pk_scene* scene, pk_transform* pose, float* weights);

/* A matrix for each node. A NULL `pose` is the rest pose. A node with a `matrix` uses that in any pose. */
void pk_local_to_world(const pk_scene* scene, const pk_transform* pose, float* world);

/* The matrix of one transform. */
void pk_transform_matrix(const pk_transform* transform, float* matrix);

/* ---- Blending ---------------------------------------------------------------------------------------------------- */

/* A `mask` is NULL, or has a factor on `share` for each of the `count` transforms. */

/* Moves `pose` toward `other`: not at all for a share of 0, all the way for 1. Rotations take the shorter arc. To mix
 * many poses, blend in each with its weight divided by the sum of the weights so far, its own included. */
void pk_blend(pk_transform* pose, const pk_transform* other, float share, const float* mask, uint32_t count);

/* Sets the mask of a node and all below it, and leaves the rest: the upper body, say. */
void pk_mask_branch(const pk_scene* scene, uint32_t node, float value, float* mask);

/* Turns `pose` into an additive layer: its difference from `reference`, which is often its clip's first pose. */
void pk_make_additive(pk_transform* pose, const pk_transform* reference, uint32_t count);

/* Adds a share of an additive layer. The whole layer on its own reference gives back the pose it was made from. */
void pk_add_layer(pk_transform* pose, const pk_transform* layer, float share, const float* mask, uint32_t count);

/* ---- Morph targets ----------------------------------------------------------------------------------------------- */

/* Arrays with 3, 3 and 4 floats for each vertex of a primitive. Any may be NULL. Those that the primitive has no
 * attribute for are not written. */
typedef struct pk_vertices {
    float* positions;
    float* normals;
    float* tangents;
} pk_vertices;

/* The vertices under `count` morph weights, which for a node start at `weights + pk_first_weight(scene, node)`. */
void pk_morph_vertices(const pk_primitive* primitive, const float* weights, uint32_t count, const pk_vertices* output);

/* ---- Skinning ---------------------------------------------------------------------------------------------------- */

/* A matrix for each of the skin's joints, from bind space to world space. As in glTF, a skinned mesh ignores the
 * transform of its own node. */
void pk_skinning_matrices(const pk_skin* skin, const float* world, float* palette);

/* Linear blend skinning. `input` is NULL for the primitive's own vertices, or holds morphed ones, and may be `output`.
 * Joints beyond `joint_count` are ignored, and a vertex without any stays where it is. */
void pk_skin_vertices(const pk_primitive* primitive, const float* palette, uint32_t joint_count,
                      const pk_vertices* input, const pk_vertices* output);

/* A rotation and a translation, after a uniform scale, which is negative in a mirror. */
typedef struct pk_dual_quaternion {
    float real[4], dual[4];
    float scale;
} pk_dual_quaternion;

/* The same palette as dual quaternions. Shear is lost, and scale becomes the mean of the three axes'. */
void pk_dual_quaternions(const float* palette, uint32_t joint_count, pk_dual_quaternion* dual_palette);

/* pk_skin_vertices with dual quaternions, which keep the volume of a twisted or bent limb. */
void pk_skin_vertices_dual(const pk_primitive* primitive, const pk_dual_quaternion* dual_palette, uint32_t joint_count,
                           const pk_vertices* input, const pk_vertices* output);

/* ---- Normals ----------------------------------------------------------------------------------------------------- */

/* Smooth normals in the least code, for any polygons: 3 floats for each vertex, the sum of its faces' cross products.
 * `positions` are the primitive's own (`attributes[0].values`), or skinned or otherwise moved ones.
 *
 * The sums are not of unit length: normalise them in the shader. One is zero where no face has an area, and vertices
 * that are split at a seam each get their own. pk_make_buffers makes unit normals that are smooth across seams. */
void pk_vertex_normals(const pk_primitive* primitive, const float* positions, float* normals);

/* ---- Root motion ------------------------------------------------------------------------------------------------- */

/* A clip that walks away from the origin is split into a pose that stays there and steps that move the character:
 *
 *     pk_transform step = pk_root_step(&root, clip, NULL, time, time + elapsed, PK_LOOP, pose);
 *     pk_apply_step(&place, &step);
 *     pk_sample(clip, time += elapsed, PK_LOOP, pose, NULL);
 *     pk_take_root_motion(&root, pose);
 *
 * Steps of several clips can be mixed with pk_blend. */

/* Travel along the ground is always taken. These take more. */
enum { PK_ROOT_TURNS = 1, PK_ROOT_CLIMBS = 2 };

typedef struct pk_root {
    const pk_scene* scene;
    uint32_t node; /* the one that carries the character: its hips, or a joint above them */
    float up[3];   /* in world space */
    uint32_t flags;
} pk_root;

/* Puts the root back over its rest position, and returns the world-space transform that would undo that. */
pk_transform pk_take_root_motion(const pk_root* root, pk_transform* pose);

/* How the character moves between two times, in its own space at `from`, across any number of loops and backward too.
 * `links` is NULL for a clip of the root's scene, or from pk_bind. `pose` is sampled into, as by pk_sample_bound. */
pk_transform pk_root_step(const pk_root* root, const pk_clip* clip, const pk_link* links, float from, float to,
                          pk_playback playback, pk_transform* pose);

/* Moves a character's place in your world by one step. */
void pk_apply_step(pk_transform* place, const pk_transform* step);

/* ---- Inverse kinematics ------------------------------------------------------------------------------------------ */

/* Points are in world space. Only rotations change, by a `share` from 0 to 1 of the solution. */

/* An arm or a leg: each node is below the one before, and not always its child. */
typedef struct pk_limb {
    uint32_t upper, middle, tip;
} pk_limb;

/* Puts the tip on `target`, or as near as the bones allow. The middle joint points toward `pole`; with NULL it keeps
 * its side. Returns 1 if the target is within reach, else 0. */
int pk_two_bone_ik(const pk_scene* scene, const pk_limb* limb, const float* target, const float* pole, float share,
                   pk_transform* pose);

/* Turns a node so that `forward`, in its own space, points at `target`, but by no more than `max_angle` radians. */
void pk_look_at(const pk_scene* scene, uint32_t node, const float* forward, const float* target, float max_angle,
                float share, pk_transform* pose);

/* ---- Ragdolls ---------------------------------------------------------------------------------------------------- */

/* A character falls as a few rigid bones that joints hold together:
 *
 *     once:           pk_fit_body(scene, -1, NULL, scratch, &body);
 *     when it falls:  pk_ragdoll* ragdoll = malloc(PK_RAGDOLL_SIZE);
 *                     pk_ragdoll_start(ragdoll, &body, NULL, &now, &before, seconds);
 *     each frame:     pk_ragdoll_step(ragdoll, seconds);
 *                     place = pk_ragdoll_landing(ragdoll).place;
 *                     pk_ragdoll_pose(ragdoll, &place, pose);
 *     to get up:      pk_sample(clip, time, PK_CLAMP, other, NULL);
 *                     pk_blend(other, pose, 1 - time / fade, NULL, scene->node_count);
 *
 * A ragdoll lives in the game's space, to which a `place` maps the scene's. Results are the same on every platform, as
 * those of recipes are. */

#define PK_MAX_BONES 32
#define PK_RAGDOLL_SIZE 24576 /* bytes, aligned to 8. Copy them to save a moment */

/* Points and directions are in world space, in the scene's rest pose. Angles are in radians from that pose. */
typedef struct pk_bone {
    uint32_t node;    /* where its joint is. The nodes below it move with it, as far as the next bones */
    int32_t parent;   /* the earlier bone that it hangs from; -1 for the first */
    float mass;       /* with 0 it is fixed to its parent, and has no shape; else at least 1e-12 */
    float ends[2][3]; /* the centres of two spheres; its shape is those and all between them */
    float radius;
    float along[3], toward[3]; /* its own direction, and another, across it */
    float bend[2];             /* the least and the most that `along` tips to `toward` */
    float spread[2];           /* likewise to the cross product of those two; a knee has next to none */
    float twist[2]; /* likewise about `along`, by the right hand. Each spans a turn at most, within one of 0 */
} pk_bone;

/* What all ragdolls of one character share. Change it as you like, or fill it in yourself. */
typedef struct pk_body {
    const pk_scene* scene;
    float up[3], forward[3]; /* of the character at rest, in world space */
    float size;              /* its height, or its length if that is more */
    uint32_t bone_count;
    pk_bone bones[PK_MAX_BONES];
} pk_body;

/* The bytes of scratch memory for pk_fit_body, aligned like a float. */
size_t pk_body_scratch(const pk_scene* scene);

/* Finds a body in the rest pose of the nodes from `root` down, or with -1 of the whole scene. `up` is NULL for +y.
 * Bones get the shapes of the loaded meshes, or a person's proportions if there are none, and masses that sum to 1.
 * Branches that mirror each other become legs and arms, with knees and elbows. Names play no part. Fingers, twist
 * joints and controls get no bone. PK_BAD_ARGUMENT if the nodes have no size. */
pk_status pk_fit_body(const pk_scene* scene, int32_t root, const float* up, void* scratch, pk_body* body);

/* The ground is a plane, or if there is a `height`, that far above the plane. */
typedef struct pk_surroundings {
    float gravity[3]; /* in the game's units a second squared */
    float normal[3];  /* of the plane, pointing out of the ground; zero for no ground */
    float level;      /* of the plane, along that normal from the origin */
    float friction;   /* 0 for ice; at 1 a body stays on a slope of up to 45 degrees, unless it rolls */
    float (*height)(void* user, const float* point); /* NULL, or the height over or under a point */
    void* user;
} pk_surroundings;

/* Ground through the origin, across the body's `up`, and the gravity that it would feel if its size were 1.8 metres. */
pk_surroundings pk_usual_surroundings(const pk_body* body);

/* The character in one frame. */
typedef struct pk_moment {
    const pk_transform* place; /* NULL for none. It may scale, evenly, but not mirror */
    const pk_transform* pose;  /* NULL for the rest pose */
} pk_moment;

typedef struct pk_ragdoll {
    pk_surroundings surroundings; /* you may change them between steps */
    uint32_t at_rest;             /* 1 once it lies still, and steps cost nothing; set 0 to wake it */
} pk_ragdoll;                     /* the runtime's own data follows, in PK_RAGDOLL_SIZE bytes altogether */

/* Lets go of the character as it is `now`, at the speed that brought it from `before` in `seconds`; with NULL or 0
 * seconds, from standstill. NULL surroundings are the usual ones, scaled as the character is. A pose that is beyond the
 * limits or in the ground eases out of that. Only the body's scene must outlive the call. PK_BAD_ARGUMENT, with a
 * ragdoll that is at rest and poses nothing, if a bone breaks the rules above, a number is not finite, or the character
 * is mirrored. */
pk_status pk_ragdoll_start(pk_ragdoll* ragdoll, const pk_body* body, const pk_surroundings* surroundings,
                           const pk_moment* now, const pk_moment* before, float seconds);

/* Hits it at a point, or with NULL all over, and wakes it. Its mean velocity changes by `impulse` over its mass. */
void pk_ragdoll_push(pk_ragdoll* ragdoll, const float* point, const float* impulse);

/* It ticks at a fixed rate of its own, so it falls the same way at any frame rate. Of a frame longer than a quarter of
 * a second, it simulates a quarter, and of one that is not positive, nothing. */
void pk_ragdoll_step(pk_ragdoll* ragdoll, float seconds);

/* Moves the bones' nodes in a pose that will be drawn at `place`, which may be any, or NULL. Other nodes are left as
 * they are, so pass the pose that it started from. Bones keep their lengths exactly. */
void pk_ragdoll_pose(const pk_ragdoll* ragdoll, const pk_transform* place, pk_transform* pose);

typedef struct pk_landing {
    pk_transform place; /* upright on the ground, with the hips over where they are, and facing the way it would rise */
    float face_up;      /* 1 on its back, -1 on its front, and 0 on its side or upright */
} pk_landing;

/* Where the character would get up, and which clip suits. The camera can follow it during the fall, too. */
pk_landing pk_ragdoll_landing(const pk_ragdoll* ragdoll);

#ifdef __cplusplus
}
#endif

#endif
