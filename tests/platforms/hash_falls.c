#include "hash_file.h"
#include "packer_pose.h"

static uint32_t add(uint32_t hash, const void* data, size_t size) { /* FNV-1a */
    for (size_t i = 0; i < size; i++) hash = (hash ^ ((const uint8_t*)data)[i]) * 16777619u;
    return hash;
}

static float bowl(void* size, const float* point) {
    return (point[0] * point[0] + point[2] * point[2]) / (8 * *(const float*)size);
}

/* It is knocked out of its first clip, onto a plane or into a bowl. */
static uint32_t add_fall(uint32_t hash, pk_body* body, int in_bowl, char* memory) {
    const pk_scene* scene = body->scene;
    pk_ragdoll* ragdoll = (pk_ragdoll*)memory;
    pk_transform *pose = (pk_transform*)(memory + PK_RAGDOLL_SIZE), *last_pose = pose + scene->node_count;
    pk_rest_pose(scene, pose, NULL), pk_rest_pose(scene, last_pose, NULL);
    for (uint32_t index = scene->item_count; index-- > 0;) {
        const pk_clip* clip = scene->items[index].clip;
        if (clip) pk_sample(clip, 0.3f, PK_LOOP, last_pose, NULL), pk_sample(clip, 0.32f, PK_LOOP, pose, NULL);
    }
    const pk_moment now = {NULL, pose}, before = {NULL, last_pose};
    const float point[] = {0, body->size, 0}, impulse[] = {body->size / 3, 0, -body->size};
    if (pk_ragdoll_start(ragdoll, body, NULL, &now, &before, 0.02f) != PK_OK) return hash;
    if (in_bowl) ragdoll->surroundings.height = bowl, ragdoll->surroundings.user = &body->size;
    pk_ragdoll_push(ragdoll, point, impulse);
    for (int frame = 0; frame < 12; frame++) {
        pk_ragdoll_step(ragdoll, 0.11f);
        const pk_landing landing = pk_ragdoll_landing(ragdoll);
        pk_ragdoll_pose(ragdoll, &landing.place, pose);
        hash = add(add(hash, &landing, sizeof landing), pose, scene->node_count * sizeof *pose);
    }
    return hash;
}

uint32_t hash_falls(const void* bytes, size_t size, pk_zstd zstd, void* memory) {
    const pk_memory block = {memory, HASH_MEMORY / 2, NULL, 0};
    char* const free_memory = (char*)memory + block.size;
    const pk_scene* scene = NULL;
    pk_file file;
    pk_body body;
    if (pk_open(&file, bytes, size, zstd) != PK_OK || pk_load_scene(&file, &block, &scene) != PK_OK) return 0;
    if (scene->skin_count == 0 || pk_load(&file, &block, &scene) != PK_OK) return 0;
    if (pk_fit_body(scene, -1, NULL, free_memory, &body) != PK_OK) return 0;
    const uint32_t hash = add(2166136261u, body.bones, body.bone_count * sizeof *body.bones);
    return add_fall(add_fall(hash, &body, 0, free_memory), &body, 1, free_memory);
}
