/* Prints the status and the hash of each file that it is given. print_hashes.js does the same in WebAssembly. */
#include <stdio.h>
#include <stdlib.h>

#include "hash_file.h"

#ifdef WITH_ZSTD
#include <zstd.h>
#else
#define ZSTD_decompress NULL
#endif

int main(int count, char** arguments) {
    enum { largest_file = 1 << 26 };
    void *bytes = malloc(largest_file), *memory = malloc(HASH_MEMORY);
    for (int index = 1; index < count; index++) {
        FILE* file = fopen(arguments[index], "rb");
        if (!file || !bytes || !memory) return 1;
        uint32_t hash = 0;
        const size_t size = fread(bytes, 1, largest_file, file);
        const pk_status status = hash_file(bytes, size, ZSTD_decompress, memory, &hash);
#ifdef WITH_FALLS
        hash ^= hash_falls(bytes, size, ZSTD_decompress, memory);
#endif
        printf("%d %08lx\n", (int)status, (unsigned long)hash);
        fclose(file);
    }
    return 0;
}
