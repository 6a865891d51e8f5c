/* Loads a .pk file and lists its meshes: load_mesh FILE.pk */
#include <packer.h>
#include <stdio.h>
#include <stdlib.h>

static int fail(const char* path, const char* cause) {
    fprintf(stderr, "%s: %s\n", path, cause);
    return 1;
}

static void list_meshes(const pk_scene* scene) {
    for (uint32_t index = 0; index < scene->item_count; index++) {
        const pk_item* item = &scene->items[index];
        if (!item->mesh) continue;
        for (uint32_t part = 0; part < item->mesh->primitive_count; part++) {
            const pk_primitive* primitive = &item->mesh->primitives[part];
            printf("%s: %u vertices, %u triangles\n", item->name, primitive->vertex_count,
                   pk_triangle_count(primitive));
        }
    }
}

int main(int count, char** arguments) {
    if (count != 2) return fail("usage", "load_mesh FILE.pk");
    FILE* input = fopen(arguments[1], "rb");
    const long size = input && fseek(input, 0, SEEK_END) == 0 ? ftell(input) : -1;
    void* bytes = size < 0 ? NULL : malloc((size_t)size + 1);
    if (!bytes || fseek(input, 0, SEEK_SET) != 0) return fail(arguments[1], "cannot be read");

    pk_file file;
    const pk_scene* scene = NULL;
    pk_status status = pk_open(&file, bytes, fread(bytes, 1, (size_t)size, input), NULL);
    const size_t needed = status == PK_OK ? file.need.kept + file.need.scratch : 0;
    const pk_memory memory = {malloc(needed), needed, NULL, 0};
    if (status == PK_OK) status = pk_load(&file, &memory, &scene);
    if (status == PK_OK) list_meshes(scene);

    free(memory.block);
    free(bytes);
    fclose(input);
    return status == PK_OK ? 0 : fail(arguments[1], pk_status_text(status));
}
