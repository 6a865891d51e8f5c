/* packer.h: load .pk files. This header is C99 and is the runtime's manual.
 *
 *     pk_file file;
 *     const pk_scene* scene;
 *     if (pk_open(&file, bytes, size, NULL) != PK_OK) ...
 *     size_t needed = file.need.kept + file.need.scratch;
 *     pk_memory memory = {malloc(needed), needed, NULL, 0};
 *     if (pk_load(&file, &memory, &scene) != PK_OK) ...
 *     draw(scene->items[0].mesh);
 *
 * The runtime calls no library, allocates nothing and has no state of its own. Nothing that a load returns is written
 * to again, so any number of threads may share a pk_file, a pk_scene and its items. To unload, free the memory.
 *
 * Untrusted bytes are safe: a damaged file ends in a status, and every index in a loaded item is in range. A file
 * states the memory it needs, and its work is in proportion to that, so refuse a `need` that you think too large.
 * A build with PK_TRUSTED=1 leaves these checks out.
 *
 * Conventions are glTF's: quaternions are x, y, z, w; matrices are column-major; v points down; front faces wind
 * counter-clockwise. Strings are UTF-8, end in a zero and are never NULL. An index of -1 means none. */
#ifndef PACKER_H
#define PACKER_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The one format version that this runtime reads. The tool reads all released ones. */
#define PK_FORMAT_VERSION 1

typedef enum pk_status {
    PK_OK,
    PK_NOT_A_PK_FILE,
    PK_WRONG_VERSION,
    PK_TRUNCATED,
    PK_DAMAGED,
    PK_MISSING_STAGE, /* this build lacks a stage that the file uses; pk_missing_stage names it */
    PK_NEEDS_ZSTD,    /* a load met a zstd frame, and the file was opened without a pk_zstd; see pk_needs_zstd */
    PK_OUT_OF_MEMORY, /* the pk_memory is smaller than the pk_need */
    PK_BAD_ARGUMENT,
    PK_TOO_LARGE,    /* only from pk_write_glb */
    PK_TOO_MUCH_WORK /* likewise */
} pk_status;

/* The status as a short English phrase. */
const char* pk_status_text(pk_status status);

/* ---- Meshes ------------------------------------------------------------------------------------------------------ */

typedef enum pk_semantic {
    PK_POSITION, /* 3 floats, relative to the mesh's origin */
    PK_NORMAL,   /* 3 floats of unit length */
    PK_TANGENT,  /* 3 floats of unit length, then the bitangent's sign; 3 floats in a morph target */
    PK_UV,       /* 2 floats */
    PK_COLOR,    /* 3 or 4 floats */
    PK_JOINTS,   /* any number of uint32_t: places in the skin's list of joints */
    PK_WEIGHTS,  /* as many floats, largest first, that sum to 1 */
    PK_CUSTOM
} pk_semantic;

typedef enum pk_type { PK_FLOAT, PK_UINT32, PK_INT32 } pk_type;

/* One array with `width` 4-byte values for each vertex. */
typedef struct pk_attribute {
    const void* values;
    const char* name; /* of a PK_CUSTOM attribute */
    pk_semantic semantic;
    pk_type type;
    uint32_t width;
    uint32_t set;   /* 1 for the second UVs or colours, and so on */
    int32_t target; /* -1, or the morph target whose offsets these are */
} pk_attribute;

/* Faces with one material and one set of attributes: a draw call. */
typedef struct pk_primitive {
    const pk_attribute* attributes; /* the first is the positions */
    const uint32_t* indices;        /* the corners of each face in turn */
    const uint32_t* face_sizes;     /* corners of each face; NULL unless face_size is 0 */
    const char* group;              /* the OBJ group */
    const char* extras;             /* JSON, or empty */
    uint32_t attribute_count;
    uint32_t vertex_count;
    uint32_t index_count;
    uint32_t face_count;
    uint32_t face_size; /* 1: points, 2: lines, 3: triangles, 4: quads...; 0: polygons of several sizes */
    int32_t material;
} pk_primitive;

typedef struct pk_morph_target {
    const char* name;
    float weight; /* when no clip drives it */
} pk_morph_target;

typedef struct pk_mesh {
    double origin[3]; /* add to the positions; zero unless the mesh is too far away for floats */
    const pk_primitive* primitives;
    uint32_t primitive_count;
} pk_mesh;

/* ---- Clips ------------------------------------------------------------------------------------------------------- */

/* A node's place in its parent: scaled, then rotated, then translated. */
typedef struct pk_transform {
    float rotation[4];
    float translation[3];
    float scale[3];
} pk_transform;

/* A clip moves the nodes of its file's scene, which must outlive it. See "Sampling" below. */
typedef struct pk_clip {
    float start, end;     /* seconds, on the source's clock */
    uint32_t track_count; /* what it leaves at rest has no track, so there may be none */
} pk_clip;                /* the runtime's own data follows, so use a clip only through its pointer */

typedef enum pk_property { PK_TRANSLATION, PK_ROTATION, PK_SCALE, PK_MORPH_WEIGHTS, PK_VISIBILITY } pk_property;

/* Rotations between PK_LINEAR keys take the shorter arc at a steady speed, as in glTF. */
typedef enum pk_interpolation { PK_STEP, PK_LINEAR } pk_interpolation;

/* One property of one node over time. Before its first key and after its last, it holds their values. */
typedef struct pk_track {
    uint32_t node;
    pk_property property;
    pk_interpolation interpolation;
    uint32_t key_count; /* 1 for a constant */
    uint32_t width; /* floats in a key: 3; 4 for a rotation; the node's weight_count; or for visibility one 0 or 1 */
} pk_track;

/* ---- Scenes ------------------------------------------------------------------------------------------------------ */

/* Nodes are in depth-first order, so a parent comes before its children. They are the skeleton of the file's clips. */
typedef struct pk_node {
    const char* name;
    const char* extras;   /* JSON, or empty */
    const char* gltf;     /* its camera, light and other glTF properties as JSON, or empty */
    const float* matrix;  /* NULL, or 16 floats that replace `rest`, which cannot express their shear */
    const float* weights; /* NULL, or `weight_count` morph weights that replace the targets' own */
    pk_transform rest;
    float fine_translation[3]; /* what `rest.translation` lost to float; add the two as doubles */
    uint32_t weight_count;     /* how many morph weights the node has */
    int32_t parent;
    int32_t item; /* the mesh that it shows */
    int32_t skin;
    uint32_t hidden; /* 1 if it and all below it are not drawn at rest; see pk_shown_nodes */
} pk_node;

typedef struct pk_skin {
    const char* name;
    const char* extras;
    const uint32_t* joints;     /* nodes */
    const float* inverse_binds; /* 16 floats for each joint */
    uint32_t joint_count;
    int32_t skeleton; /* the common root that the source names */
} pk_skin;

typedef enum pk_image_format {
    PK_NO_FILE, /* a recipe draws it, or the source's file was missing */
    PK_PNG,
    PK_JPEG,
    PK_WEBP,
    PK_AVIF,
    PK_TEXELS, /* for pk_decode_texels */
    PK_KTX2,
    PK_OTHER_FORMAT /* such as TGA or DDS, as the source had it */
} pk_image_format;

/* An image file; pk_describe_image says its format. `data` points into the .pk file's bytes. If `size` is 0 and it has
 * a format, --image-folder stored it apart, and `uri` is its path from the folder of the .pk file. */
typedef struct pk_image {
    const char* name;
    const char* uri; /* with PK_NO_FILE, where the source looked for it in vain */
    const uint8_t* data;
    uint32_t size;
    int32_t item; /* the recipe that draws it instead */
} pk_image;

/* All but `format` is 0 unless --images has measured it. */
typedef struct pk_image_info {
    pk_image_format format;
    uint32_t width, height; /* each below 65,536 */
    float error;            /* in levels of 255 */
    float used_share;       /* of its texels, those that faces use */
} pk_image_info;

typedef enum pk_slot {
    PK_BASE_COLOR_MAP,
    PK_METALLIC_ROUGHNESS_MAP,
    PK_NORMAL_MAP,
    PK_OCCLUSION_MAP,
    PK_EMISSIVE_MAP,
    PK_EXTENSION_MAP /* one that the material's `gltf` refers to by its place in `textures` */
} pk_slot;

typedef struct pk_texture {
    const char* gltf; /* its transform and other glTF properties as JSON, or empty */
    pk_slot slot;
    int32_t image;
    uint32_t uv_set;
    uint32_t wrap_s, wrap_t;         /* OpenGL's constants */
    uint32_t mag_filter, min_filter; /* OpenGL's constants, or 0 for the renderer's choice */
    float strength;                  /* of a normal or occlusion map */
} pk_texture;

typedef enum pk_alpha_mode { PK_OPAQUE, PK_MASK, PK_BLEND } pk_alpha_mode;

/* glTF's metallic-roughness material. */
typedef struct pk_material {
    const char* name;
    const char* extras;
    const char* gltf; /* its extensions as JSON, or empty */
    const pk_texture* textures;
    uint32_t texture_count;
    float base_color[4];
    float emissive[3];
    float metallic, roughness, alpha_cutoff;
    pk_alpha_mode alpha_mode;
    uint32_t double_sided;
} pk_material;

typedef enum pk_kind { PK_MESH, PK_CLIP, PK_RECIPE } pk_kind;

typedef struct pk_recipe pk_recipe; /* see packer_recipe.h */

/* A mesh, a clip or a recipe. Its contents are NULL until it is loaded. */
typedef struct pk_item {
    const char* name;
    const char* extras;
    const pk_mesh* mesh; /* also of a recipe that makes one */
    const pk_clip* clip;
    const pk_recipe* recipe;
    const pk_morph_target* targets; /* of a mesh */
    const uint8_t* block;           /* where it is in the file; items of one block load together */
    uint32_t target_count;
    uint32_t joint_count; /* of the smallest skin that a node uses it with, or 0; its PK_JOINTS are all lower */
    pk_kind kind;
} pk_item;

/* A coarser level of a mesh, from --lods. It is a mesh item that no node shows, to be drawn in the place of the full
 * one, with the same skin and morph weights. */
typedef struct pk_level {
    int32_t item;
    float error; /* the farthest that its surface is from the full mesh's before packing, in any pose. It scales as the
                    mesh does */
} pk_level;

/* One of several files that were packed together. */
typedef struct pk_input {
    const char* name;      /* without its extension, and with only the folders that tell it from the others */
    const uint32_t* items; /* those that came from it; a mesh that several had is listed by each */
    uint32_t item_count;
} pk_input;

/* A file without nodes shows each of its meshes once, untransformed. */
typedef struct pk_scene {
    const char* name;
    const char* extras;
    const char* gltf; /* the copyright, material variants and other glTF properties of the asset as JSON, or empty */
    const pk_item* items;
    const pk_node* nodes;
    const pk_skin* skins;
    const pk_material* materials;
    const pk_image* images;
    uint32_t item_count, node_count, skin_count, material_count, image_count;
    uint32_t input_count; /* see pk_inputs */
} pk_scene;

/* ---- Loading ----------------------------------------------------------------------------------------------------- */

/* Bytes of memory for a load: `kept` holds the result, and `scratch` is free again when the call returns. */
typedef struct pk_need {
    size_t kept, scratch;
} pk_need;

/* Memory for a load, aligned to 8 bytes, with any contents. If `scratch` is NULL, `block` serves for both: it then has
 * `kept + scratch` bytes, and the result is in the first `kept`. */
typedef struct pk_memory {
    void* block;
    size_t size;
    void* scratch;
    size_t scratch_size;
} pk_memory;

/* Decompresses one zstd frame and returns the bytes written; any other number than `capacity` is a failure.
 * ZSTD_decompress itself fits, and is safe from many threads. */
typedef size_t (*pk_zstd)(void* destination, size_t capacity, const void* source, size_t size);

typedef enum pk_profile { PK_MIN, PK_RAW, PK_FAST } pk_profile;

/* An opened file. It and all that is loaded from it point into the file's bytes, so keep those. */
typedef struct pk_file {
    pk_need need;       /* for pk_load */
    pk_need scene_need; /* for pk_load_scene */
    pk_profile profile;
    uint32_t version;
    uint32_t stages[4]; /* a bit for each stage used: of scenes, meshes, clips and recipes */
    /* The rest is the runtime's own. */
    const uint8_t* blocks;
    const uint8_t* images;
    const uint8_t* end;
    pk_zstd zstd;
    struct pk_meter* meter;
} pk_file;

/* Checks the header, the length and the checksum. `zstd` may be NULL: only a load that meets a zstd frame needs it. */
pk_status pk_open(pk_file* file, const void* bytes, size_t size, pk_zstd zstd);

/* 1 if some block of an opened file is a zstd frame, else 0. Only a `fast` file can have one. To supply zstd only then,
 * open the file again with it. */
int pk_needs_zstd(const pk_file* file);

/* After PK_MISSING_STAGE, the name of a stage that the file uses and this build lacks; else NULL. */
const char* pk_missing_stage(const pk_file* file);

/* Loads the scene and all its items into `file->need` bytes. */
pk_status pk_load(const pk_file* file, const pk_memory* memory, const pk_scene** scene);

/* Loads the scene into `file->scene_need` bytes, with only those items that share its block. */
pk_status pk_load_scene(const pk_file* file, const pk_memory* memory, const pk_scene** scene);

/* The scene's `input_count` inputs. There are none in a file of one input, or without names. */
const pk_input* pk_inputs(const pk_scene* scene);

/* The next coarser level of a mesh item, which may have one in turn; its `item` is -1 if there is none. It may be drawn
 * where `error / distance` is less than the angle of a pixel. */
pk_level pk_coarser_level(const pk_file* file, const pk_scene* scene, uint32_t index);

/* The index of the first item of this kind and name, or -1. If no item has the name, it may be an input's, as "chair"
 * is for the first of chair.glb, or an input's and an item's, as in "knight/Idle". */
int32_t pk_find_item(const pk_scene* scene, pk_kind kind, const char* name);

/* The index of the first node of this name, or -1. */
int32_t pk_find_node(const pk_scene* scene, const char* name);

/* The memory that pk_load_item needs; none if the item came with the scene. */
pk_need pk_item_need(const pk_file* file, const pk_scene* scene, uint32_t index);

/* Loads one item into `*item`, and leaves the scene as it is. Each item of a `fast` file has a block of its own. In
 * other profiles many may share one, so that they learn from each other: load those with pk_load. */
pk_status pk_load_item(const pk_file* file, const pk_scene* scene, uint32_t index, const pk_memory* memory,
                       pk_item* item);

/* ---- Loading on several threads ---------------------------------------------------------------------------------- */

/* pk_load in pieces, for your own threads or job system:
 *
 *     uint32_t count = pk_task_count(&file);
 *     pk_task* tasks = calloc(count, sizeof(pk_task));
 *     if (pk_start_load(&file, &memory, &scene, tasks) != PK_OK) ...
 *     for each i < count, on any thread:
 *         if (pk_run_task(&tasks[i], this_thread_scratch, file.need.scratch) != PK_OK) ...
 *     wait for them all, then use the scene
 *
 * The result is that of pk_load, in the same memory, whatever the order of the tasks. */

/* The load of one block. It points to the pk_file, so keep that where it is. */
typedef struct pk_task {
    size_t bytes;   /* of the file that it decodes, a rough guide to its time: start the largest first */
    size_t scratch; /* the bytes that it needs; at most `file->need.scratch` */
    /* The rest is the runtime's own. */
    const pk_file* file;
    const pk_scene* scene;
    void* kept;
    uint32_t first_item;
} pk_task;

/* One for each block after the first, so there may be none. */
uint32_t pk_task_count(const pk_file* file);

/* Takes the same memory as pk_load, and fills in pk_task_count tasks. It loads the scene with the items of its block,
 * and any block that has a recipe, since recipes share one limit on their work; the task of such a block is empty. The
 * scratch memory is free again when it returns. Other items must not be read until their tasks have ended. */
pk_status pk_start_load(const pk_file* file, const pk_memory* memory, const pk_scene** scene, pk_task* tasks);

/* Run each task once. Any may run at the same time, each with its own `scratch`, aligned to 8 bytes. If one fails, the
 * load has failed: wait for those that are running, and drop the scene. */
pk_status pk_run_task(const pk_task* task, void* scratch, size_t scratch_size);

/* ---- Images ------------------------------------------------------------------------------------------------------ */

/* For `index < scene->image_count`. */
pk_image_info pk_describe_image(const pk_file* file, const pk_scene* scene, uint32_t index);

/* Decodes an image file of the format PK_TEXELS into `width * height * 4` bytes: red, green, blue and alpha, in rows
 * from the top. Its work is in proportion to those. A file of another size is PK_DAMAGED. */
pk_status pk_decode_texels(const void* bytes, size_t size, uint32_t width, uint32_t height, uint8_t* pixels);

/* ---- Sampling ---------------------------------------------------------------------------------------------------- */

/* What a time outside a clip means: its nearer end, or the clip played over and over. */
typedef enum pk_playback { PK_CLAMP, PK_LOOP } pk_playback;

/* Where a node's morph weights start in a pose's `weights`: the sum of `weight_count` over the nodes before it. For
 * `node == scene->node_count`, the length of that array. */
uint32_t pk_first_weight(const pk_scene* scene, uint32_t node);

/* Writes the pose at `time`, which runs from clip->start to clip->end: a transform for every node of the clip's scene
 * and, unless `weights` is NULL, all morph weights. What the clip does not move is at rest. The error that the file was
 * packed with holds for this pose. Any time costs the same, and nothing is allocated or remembered. */
void pk_sample(const pk_clip* clip, float time, pk_playback playback, pk_transform* pose, float* weights);

/* Writes 1 for each node of `scene` that is to be drawn, and 0 for one that is hidden or lies below a hidden one: at
 * `time` of one of the scene's clips, or at rest if `clip` is NULL. A hidden joint still moves its skin. */
void pk_shown_nodes(const pk_scene* scene, const pk_clip* clip, float time, pk_playback playback, uint8_t* shown);

/* Where a node of a clip's scene is in another skeleton. */
typedef struct pk_link {
    int32_t node;         /* -1 if that skeleton has no node of this name */
    int32_t first_weight; /* -1 unless both nodes have the same number of morph weights */
} pk_link;

/* Fills a link for each node of `clips`, by name; nodes that share a name pair off in order. One binding serves all the
 * clips of that scene. Returns how many nodes found no partner. */
uint32_t pk_bind(const pk_scene* clips, const pk_scene* skeleton, pk_link* links);

/* pk_sample into a pose of the bound skeleton. Each linked node gets the whole transform that it has in the clip's own
 * scene; the other nodes and weights are left as they are, so fill them with the skeleton's rest pose once. */
void pk_sample_bound(const pk_clip* clip, const pk_link* links, float time, pk_playback playback, pk_transform* pose,
                     float* weights);

/* Describes a track, for `index < clip->track_count`. No node has two tracks of one property. */
pk_track pk_clip_track(const pk_clip* clip, uint32_t index);

/* Copies out a track, for engines with a sampler of their own: `key_count` times that never decrease, and
 * `key_count * width` values. */
void pk_read_keys(const pk_clip* clip, uint32_t index, float* times, float* values);

/* ---- Arrays for a GPU -------------------------------------------------------------------------------------------- */

/* A primitive's arrays can be uploaded as they are. These calls give them the shape that your renderer wants:
 *
 *     const pk_element elements[] = {{PK_POSITION, 3, PK_AS_FLOAT}, {PK_NORMAL, 4, PK_AS_SNORM8}};
 *     const pk_layout layout = {elements, 2, 0};
 *     pk_need need = pk_buffers_need(primitive, &layout);
 *     pk_memory memory = {malloc(need.kept + need.scratch), need.kept + need.scratch, NULL, 0};
 *     pk_buffers buffers;
 *     if (pk_make_buffers(primitive, &layout, &memory, &buffers) != PK_OK) ... */

/* The primitive's attribute of this kind, or NULL. `target` is -1, or a morph target. */
const pk_attribute* pk_find_attribute(const pk_primitive* primitive, pk_semantic semantic, uint32_t set,
                                      int32_t target);

/* Values out of a format's range are clamped. PK_AS_UINT32 copies integers bit for bit, signed ones too. */
typedef enum pk_format {
    PK_AS_FLOAT,
    PK_AS_UINT32,
    PK_AS_UINT16,
    PK_AS_UINT8,
    PK_AS_UNORM16, /* 0 to 1 */
    PK_AS_UNORM8,
    PK_AS_SNORM16, /* -1 to 1 */
    PK_AS_SNORM8
} pk_format;

/* One input of a vertex shader. Where the primitive lacks it, normals are rebuilt from the faces, tangents from the
 * normals and the UVs of `set`, colours are white, the first weight is 1, and all else is 0. Weights are scaled to sum
 * to 1 again if `width` leaves some out. */
typedef struct pk_element {
    pk_semantic semantic;
    uint32_t width; /* values for each vertex, from 1 to PK_MAX_WIDTH */
    pk_format format;
    uint32_t set;
    uint32_t morph;   /* 0, or n + 1 for the offsets of morph target n */
    const char* name; /* of a PK_CUSTOM attribute */
} pk_element;

#define PK_MAX_ELEMENTS 16
#define PK_MAX_WIDTH 16

/* Without flags: interleaved vertices, triangles, and 16-bit indices where they fit. */
enum {
    PK_SEPARATE = 1,    /* one array after another, instead of interleaved */
    PK_POLYGONS = 2,    /* faces as they are; the primitive has their sizes */
    PK_INDEX_16 = 4,    /* always 16-bit indices; PK_BAD_ARGUMENT above 65,535 vertices */
    PK_INDEX_32 = 8,    /* always 32-bit indices */
    PK_FLAT_SHADED = 16 /* each corner of a face gets a vertex of its own, with the face's normal */
};

typedef struct pk_layout {
    const pk_element* elements;
    uint32_t element_count; /* at most PK_MAX_ELEMENTS */
    uint32_t flags;
} pk_layout;

/* Element e of vertex v is at byte `offsets[e] + v * strides[e]` of `vertices`; both are multiples of 4. */
typedef struct pk_buffers {
    const void* vertices;
    const void* indices;
    size_t vertex_bytes, index_bytes;
    size_t offsets[PK_MAX_ELEMENTS];
    uint32_t strides[PK_MAX_ELEMENTS];
    uint32_t vertex_count, index_count;
    uint32_t index_size; /* 2 or 4 bytes */
    uint32_t face_size;  /* 1: points, 2: lines, 3: triangles; with PK_POLYGONS, the primitive's */
} pk_buffers;

/* The memory that pk_make_buffers needs; none if it will refuse the layout. */
pk_need pk_buffers_need(const pk_primitive* primitive, const pk_layout* layout);

/* Makes a vertex and an index buffer. Vertices keep their order unless PK_FLAT_SHADED is set. Rebuilt normals are
 * smooth, across UV seams too. */
pk_status pk_make_buffers(const pk_primitive* primitive, const pk_layout* layout, const pk_memory* memory,
                          pk_buffers* buffers);

/* The triangles alone. A face of n corners gives n - 2, and a concave one is cut inside its outline; points and lines
 * give none. `triangles` takes 3 * pk_triangle_count indices, and `scratch` has room for `primitive->index_count`. */
uint32_t pk_triangle_count(const pk_primitive* primitive);
void pk_triangulate(const pk_primitive* primitive, uint32_t* triangles, uint32_t* scratch);

#ifdef __cplusplus
}
#endif

#endif
