/* packer_zstd.h: opens files of the `fast` profile with libzstd, which you link yourself. This header is C99. */
#ifndef PACKER_ZSTD_H
#define PACKER_ZSTD_H

#include <zstd.h>

#include "packer.h"

/* pk_open for a file of any profile. Loads call zstd, which allocates, and stay safe from many threads. */
static inline pk_status pk_open_zstd(pk_file* file, const void* bytes, size_t size) {
    return pk_open(file, bytes, size, ZSTD_decompress);
}

#endif
