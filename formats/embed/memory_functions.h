// For builds without a C library. The runtime never calls memset, memcpy or memmove, but GCC and Clang do, to clear and
// copy structs. These are local to their translation unit, so they never replace a library's in the rest of a program.
//
// Define PK_NO_MEMORY_FUNCTIONS if that translation unit has its own.
#pragma once

#if defined(__GNUC__) || defined(__clang__)
#if !__STDC_HOSTED__ && !defined(PK_NO_MEMORY_FUNCTIONS)

#include <stddef.h>
#include <stdint.h>

#define PK_QUOTE(text) #text
#define PK_PREFIXED_SYMBOL(prefix, name) __asm__(PK_QUOTE(prefix) name)
#define PK_SYMBOL(name) PK_PREFIXED_SYMBOL(__USER_LABEL_PREFIX__, name) __attribute__((used))

namespace pk_memory_functions {

static void* set_bytes(void* destination, int value, size_t count) PK_SYMBOL("memset");
static void* copy_bytes(void* destination, const void* source, size_t count) PK_SYMBOL("memcpy");
static void* move_bytes(void* destination, const void* source, size_t count) PK_SYMBOL("memmove");

// Through volatile, so that the compiler cannot turn a loop into a call to the function that holds it.
static void* set_bytes(void* destination, int value, size_t count) {
    while (count--) static_cast<volatile uint8_t*>(destination)[count] = uint8_t(value);
    return destination;
}

static void* copy_bytes(void* destination, const void* source, size_t count) {
    while (count--) static_cast<volatile uint8_t*>(destination)[count] = static_cast<const uint8_t*>(source)[count];
    return destination;
}

static void* move_bytes(void* destination, const void* source, size_t count) {
    if (uintptr_t(destination) > uintptr_t(source)) return copy_bytes(destination, source, count);
    for (size_t i = 0; i < count; i++)
        static_cast<volatile uint8_t*>(destination)[i] = static_cast<const uint8_t*>(source)[i];
    return destination;
}

}  // namespace pk_memory_functions

#endif
#endif
