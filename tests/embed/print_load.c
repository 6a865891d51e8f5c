/* Prints all that the runtime makes of a file: its header, its hash, a GLB, and its skinned vertices. */
#include <stdio.h>
#include <stdlib.h>

#include "../platforms/hash_file.h"
#include "packer_glb.h"
#include "packer_pose.h"

static pk_memory memory_for(pk_need need) {
    const pk_memory memory = {malloc(need.kept), need.kept, malloc(need.scratch + 8), need.scratch};
    for (size_t i = 0; i < need.kept; i++) ((uint8_t*)memory.block)[i] = 0xa5;
    for (size_t i = 0; i < need.scratch; i++) ((uint8_t*)memory.scratch)[i] = 0xa5;
    return memory;
}

static void print_bytes(const void* bytes, size_t count) {
    for (size_t i = 0; i < count; i++) printf(i % 32 ? "%02x" : "\n%02x", ((const uint8_t*)bytes)[i]);
}

static void print_skinned(const pk_scene* scene, const pk_node* node) {
    const pk_skin* skin = &scene->skins[node->skin];
    const pk_primitive* primitive = scene->items[node->item].mesh->primitives;
    const size_t count = primitive->vertex_count;
    float *world = calloc(scene->node_count, 64), *palette = calloc(skin->joint_count, 64), *all = calloc(count, 40);
    const pk_vertices posed = {all, all + 3 * count, all + 6 * count};
    pk_local_to_world(scene, NULL, world);
    pk_skinning_matrices(skin, world, palette);
    pk_skin_vertices(primitive, palette, skin->joint_count, NULL, &posed);
    print_bytes(all, 40 * count);
}

int main(int count, char** arguments) {
    static uint8_t bytes[1 << 20];
    FILE* stream = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!stream) return 1;
    const size_t size = fread(bytes, 1, sizeof bytes, stream);
    uint32_t hash = 0;
    pk_file file;
    for (size_t i = 0; i < sizeof file; i++) ((uint8_t*)&file)[i] = 0xa5;
    pk_status status = pk_open(&file, bytes, size, NULL);
    if (pk_missing_stage(&file)) return 2;
    if (status == PK_OK) status = hash_file(bytes, size, NULL, malloc(HASH_MEMORY), &hash);
    if (status != PK_OK) return printf("%s", pk_status_text(status)), 3;
    printf("%08lx %d %lu %lu %lu %d", (unsigned long)hash, (int)file.profile, (unsigned long)file.need.kept,
           (unsigned long)file.scene_need.scratch, (unsigned long)pk_task_count(&file), pk_needs_zstd(&file));
    for (int family = 0; family < 4; family++) printf(" %lx", (unsigned long)file.stages[family]);

    /* The first load must outlast a second one. */
    const pk_memory first = memory_for(file.need), second = memory_for(file.need);
    const pk_scene *scene, *other;
    if (pk_load(&file, &first, &scene) || pk_load_scene(&file, &second, &other)) return 4;
    for (size_t i = 0; i < second.size; i++) ((uint8_t*)second.block)[i] = 0xa5;
    for (uint32_t index = 0; index < scene->item_count; index++) {
        pk_item item;
        if (pk_load_item(&file, scene, index, &second, &item)) return 4;
        printf(" %d%d%d:%lu", !item.mesh, !item.clip, !item.recipe, (unsigned long)item.joint_count);
    }

    const pk_memory room = memory_for(pk_glb_need(&file, scene, NULL));
    pk_glb glb;
    if (pk_write_glb(&file, scene, NULL, &room, &glb)) return 5;
    print_bytes(glb.bytes, glb.size);
    for (const pk_node* node = scene->nodes; node != scene->nodes + scene->node_count; node++) {
        if (node->skin >= 0 && node->item >= 0 && scene->items[node->item].mesh) print_skinned(scene, node);
    }
    return 0;
}
