// A pk_zstd that JavaScript supplies. Only code inside a module can take the address of an import.
#include "packer.h"

#ifdef __wasm__
#define PK_IMPORT(name) __attribute__((import_module("host"), import_name(name)))
#else
#define PK_IMPORT(name)
#endif

extern "C" PK_IMPORT("zstd") size_t host_zstd(void* destination, size_t capacity, const void* source, size_t size);

extern "C" pk_zstd imported_zstd() { return host_zstd; }
