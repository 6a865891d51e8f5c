/* One hash of all that the runtime makes of a file, to compare across platforms. It needs no C library. */
#ifndef HASH_FILE_H
#define HASH_FILE_H

#include "packer.h"

#define HASH_MEMORY (1u << 29)

/* `memory` has HASH_MEMORY bytes. Returns the first status that is not PK_OK, or else sets `*hash`. */
pk_status hash_file(const void* bytes, size_t size, pk_zstd zstd, void* memory, uint32_t* hash);

/* Of the file's skinned character as a ragdoll, or 0 if it has none. How it falls is no part of the format, so this
 * hash may change from one version to the next. */
uint32_t hash_falls(const void* bytes, size_t size, pk_zstd zstd, void* memory);

#endif
