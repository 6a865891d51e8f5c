/* The bytes of a .pk file in, those of a GLB out, for C99 and C++. Link the runtime and libzstd; with PK_TO_GLB_NO_ZSTD
 * defined, only the runtime. */
#ifndef PK_TO_GLB_H
#define PK_TO_GLB_H

#include <packer_glb.h>
#include <stdlib.h>
#include <string.h>

#ifdef PK_TO_GLB_NO_ZSTD
#define PK_TO_GLB_ZSTD NULL
#else
#include <zstd.h>
#define PK_TO_GLB_ZSTD ZSTD_decompress
#endif

/* If malloc fails the memory is empty, and the call that gets it returns PK_OUT_OF_MEMORY. */
static inline pk_memory pk_to_glb_allocate(pk_need need) {
    void* block = malloc(need.kept + need.scratch);
    const pk_memory memory = {block, block ? need.kept + need.scratch : 0, NULL, 0};
    return memory;
}

/* On PK_OK, `*glb_bytes` is yours to free(). Otherwise it is NULL. */
static inline pk_status pk_to_glb(const void* bytes, size_t size, unsigned char** glb_bytes, size_t* glb_size) {
    *glb_bytes = NULL;
    *glb_size = 0;
    pk_file file;
    pk_status status = pk_open(&file, bytes, size, PK_TO_GLB_ZSTD);
    if (status != PK_OK) return status;

    const pk_scene* scene;
    const pk_memory loaded = pk_to_glb_allocate(file.need);
    status = pk_load(&file, &loaded, &scene);
    if (status == PK_OK) {
        pk_glb glb;
        const pk_memory written = pk_to_glb_allocate(pk_glb_need(&file, scene, NULL));
        status = pk_write_glb(&file, scene, NULL, &written, &glb);
        if (status == PK_OK) {
            memmove(written.block, glb.bytes, glb.size);
            void* shrunk = realloc(written.block, glb.size);
            *glb_bytes = (unsigned char*)(shrunk ? shrunk : written.block);
            *glb_size = glb.size;
        } else {
            free(written.block);
        }
    }
    free(loaded.block);
    return status;
}

#endif
